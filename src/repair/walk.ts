import { isDeepStrictEqual } from "node:util";
import {
  ABSENT,
  type Fields,
  fitsDouble,
  isRecord,
  type Kind,
  kindOf,
  put,
  type Scene,
  type Site,
  SourceNumber,
  UNCERTAIN,
} from "../../registry/index.js";
import { LIMITS } from "../limits.js";
import type { SchemaNode } from "../schema/node.js";
import { holdsLink } from "../schema/screen.js";
import type { Dispatch, Dispatched } from "./dispatch.js";
import { Findings, type ProblemKind } from "./findings.js";
import { changesOfKeys, keysFail } from "./object-keys.js";
import { Place } from "./place.js";
import { readEmbedded } from "./syntax/embedded.js";

export interface WalkOptions {
  readonly tool: Site["tool"];
  readonly dispatch: Dispatch;
  /** The value was read from text here, so its numbers are spelled as the model spelled them. */
  readonly fromText: boolean;
  readonly wire: boolean;
  /** The length of the arguments as text, which sets the work budget of a large call. */
  size(): number;
}

export class OverBudget extends Error {}

/** A bounce lists only a few problems, so a walk need not find them all. */
const ENOUGH_PROBLEMS = 32;
/** Unions multiply visits, and a custom mode may never settle. */
const [BASE_VISITS, VISITS_PER_CHARACTER] = [100_000, 8];
const MAX_CHAIN = 2 * LIMITS.nesting;
/** The rank of a reading that keeps the value's own type, which beats any conversion. */
const SAME_KIND = -1;

/** Walks schema and value together, copying only what a mode changes. */
class Walk {
  private visits = 0;
  private extraVisits: number | undefined;
  private embedded: Map<string, unknown> | undefined;
  /** The step at which the value just visited was converted or refused. Unions compare readings by it. */
  private rank = SAME_KIND;

  constructor(private readonly options: WalkOptions) {}

  /** `chain` counts the modes that have already replaced the value at this place. */
  visit(value: unknown, node: SchemaNode, place: Place, found: Findings, chain = 0): unknown {
    if ((++this.visits > BASE_VISITS && this.isOverBudget()) || chain > MAX_CHAIN) throw new OverBudget();
    let result = value;
    if (place.depth === 0 || !node.screen(value, place.depth) || holdsLink(value)) {
      if (node.branches.length > 0) return this.union(value, node, place, found, chain);
      const kind = kindOf(value);
      if ((kind !== "object" && kind !== "array") || !node.takes(kind))
        return this.single(value, kind, node, place, found, chain);
      if (place.depth >= LIMITS.nesting) found.problems.push({ kind: "too-deep", place, node, value: undefined });
      else
        result = Array.isArray(value)
          ? this.list(value, node, place, found)
          : this.object(value as Fields, node, place, found);
    }
    this.rank = SAME_KIND;
    return result;
  }

  private isOverBudget(): boolean {
    this.extraVisits ??= VISITS_PER_CHARACTER * this.options.size();
    return this.visits > BASE_VISITS + this.extraVisits;
  }

  /** A scalar, or a container where none belongs. */
  private single(sent: unknown, kind: Kind, node: SchemaNode, place: Place, found: Findings, chain: number): unknown {
    const isSpelled = sent instanceof SourceNumber;
    const value = isSpelled ? Number(sent) : sent;
    const digits = isSpelled
      ? sent.digits
      : typeof value === "number" && this.options.fromText
        ? String(value)
        : undefined;
    // 010 is ten, eight or an id.
    const isReadable =
      typeof value !== "number" || (Number.isFinite(value) && !(isSpelled && /^[+-]?0\d/.test(sent.digits)));
    const failing = !(isReadable && node.takes(kind) && node.accepts(value));
    const scene = this.scene(node, place, failing, digits);
    let problem: ProblemKind = !node.takes(kind)
      ? "type"
      : !isReadable
        ? "ambiguous"
        : node.members
          ? "enum"
          : "constraint";

    for (const { mode, rank } of this.options.dispatch.forValue(node.kind ?? kind, kind)) {
      const replacement = apply(mode, value, scene);
      if (replacement === undefined) continue;
      const trial = new Findings();
      const ran = replacement === ABSENT ? "absent" : (node.kind ?? kindOf(replacement));
      const chosen = mode.step === "choose" ? JSON.stringify(replacement) : undefined;
      trial.changes.push({ mode: mode.name, place, sent: kind, ran, chosen });
      if (replacement === UNCERTAIN) {
        found.adopt(trial);
        found.problems.push({ kind: problem === "type" ? "type" : "ambiguous", place, node, value: sent });
        this.rank = rank;
        return value;
      }
      const result = replacement === ABSENT ? ABSENT : this.visit(replacement, node, place, trial, chain + 1);
      // Once a string has been parsed there is no other reading of it, and the faults inside are the ones to report.
      if (trial.problems.length === 0 || mode.step === "parse" || (mode.step === "coerce" && !this.mayDrop(scene))) {
        found.adopt(trial);
        this.rank = rank;
        return result;
      }
    }

    this.rank = failing ? Number.POSITIVE_INFINITY : SAME_KIND;
    if (!failing) {
      if (
        typeof value !== "number" ||
        !(isSpelled ? !fitsDouble(sent.digits) : node.kind === "integer" && !Number.isSafeInteger(value))
      )
        return value;
      if (isSpelled) found.exactNumbers.push([place, sent.digits]);
      if (node.kind !== "integer" || this.options.wire) return value;
      problem = "rounded";
    }
    found.problems.push({ kind: problem, place, node, value: sent });
    return value;
  }

  /** A default that fails the schema may still be left out after a conversion of it has failed. */
  private mayDrop({ optional, shape }: Scene): boolean {
    return optional && shape.keyword("default") !== undefined && !shape.accepts(shape.keyword("default"));
  }

  /** Tries each branch. The earliest step wins, and two different readings at that step are a problem. */
  private union(value: unknown, node: SchemaNode, place: Place, found: Findings, chain: number): unknown {
    const kind = kindOf(value);
    const fitting = node.branches.filter((branch) => branch.takes(kind) && branch.accepts(value));
    if (fitting.length === 0 && !isRecord(value) && node.fitsSeveral(value)) {
      found.problems.push({ kind: "ambiguous", place, node, value });
      this.rank = SAME_KIND;
      return value;
    }
    const readings: { result: unknown; rank: number; trial: Findings }[] = [];
    for (const branch of fitting.length > 0 ? fitting : node.branches) {
      const trial = new Findings();
      const result = this.visit(value, branch, place, trial, chain);
      const isUntouched = trial.problems.length + trial.changes.length === 0;
      if (isUntouched) readings.length = 0;
      readings.push({ result, rank: this.rank, trial });
      if (isUntouched) break;
    }

    readings.sort((a, b) => a.rank - b.rank || a.trial.problems.length - b.trial.problems.length);
    const [best, ...others] = readings;
    if (!best || best.rank === Number.POSITIVE_INFINITY) {
      const problem = node.branches.find((branch) => branch.takes(kind));
      const detail = readings.find(({ trial }) => trial.problems[0]?.node === problem)?.trial.problems[0];
      found.problems.push(detail ?? { kind: "type", place, node, value });
      this.rank = Number.POSITIVE_INFINITY;
      return value;
    }
    found.adopt(best.trial);
    const isRival = ({ rank, trial, result }: typeof best) =>
      rank === best.rank && trial.problems.length === 0 && !isDeepStrictEqual(result, best.result);
    if (others.some(isRival)) found.problems.push({ kind: "ambiguous", place, node, value });
    this.rank = best.rank;
    return best.result;
  }

  private list(sent: readonly unknown[], node: SchemaNode, place: Place, found: Findings): unknown {
    const known = found.problems.length;
    let copy: unknown[] | undefined;
    for (let index = 0; index < sent.length && found.problems.length < ENOUGH_PROBLEMS; index++) {
      const item = this.visit(sent[index], node.item(index), place.item(index), found);
      if (item === sent[index]) continue;
      copy ??= [...sent];
      copy[index] = item;
      // Leaving an item out would shift the others.
      if (item === ABSENT)
        found.problems.push({ kind: "type", place: place.item(index), node: node.item(index), value: sent[index] });
    }
    const list = copy ?? sent;
    if (found.problems.length === known && node.needsValidator && !node.accepts(list)) {
      found.problems.push({ kind: "constraint", place, node, value: list });
    }
    return list;
  }

  private object(sent: Fields, node: SchemaNode, place: Place, found: Findings): unknown {
    const known = found.problems.length;
    const keyed = this.fixKeys(sent, node, place, found);
    if (found.problems.length > known) return sent;
    const object = this.fields(keyed, node, place, found);
    if (found.problems.length > known) return object;

    for (const mode of this.options.dispatch.forFinishedObject) {
      const filled = apply(mode, object, this.scene(node, place, false));
      if (!isRecord(filled)) continue;
      found.changes.push(...changesOfKeys(mode, object, filled, node, place));
      return this.visit(filled, node, place, found);
    }
    if (!node.needsValidator || node.accepts(object)) return object;
    const conditioned = node.givenConditions(object);
    if (conditioned !== node) return this.visit(object, conditioned, place, found);
    found.problems.push({ kind: "constraint", place, node, value: object });
    return object;
  }

  private fixKeys(sent: Fields, node: SchemaNode, place: Place, found: Findings): Fields {
    let object = sent;
    let failing = keysFail(object, node);
    for (let rounds = 0; failing || Object.keys(object).some((key) => !node.declares(key)); rounds++) {
      if (rounds > MAX_CHAIN) throw new OverBudget();
      const scene = this.scene(node, place, failing);
      let next: unknown;
      const mode = this.options.dispatch.forKeys.find((candidate) => {
        next = apply(candidate, object, scene);
        return next === UNCERTAIN || isRecord(next);
      });
      if (!mode) break;
      found.changes.push(...changesOfKeys(mode, object, isRecord(next) ? next : object, node, place));
      if (!isRecord(next)) {
        found.problems.push({ kind: "ambiguous", place, node, value: object });
        break;
      }
      object = next;
      // What came out of a wrapper is judged as if it had been sent alone.
      if (mode.step === "reshape") failing = keysFail(object, node);
    }
    return object;
  }

  private fields(sent: Fields, node: SchemaNode, place: Place, found: Findings): Fields {
    let copy: Fields | undefined;
    let isIncomplete = false;
    for (const key of node.required) {
      if (Object.hasOwn(sent, key) && sent[key] !== undefined) continue;
      found.problems.push({
        kind: "missing",
        place: place.field(key, true, false),
        node: node.field(key),
        value: undefined,
      });
      isIncomplete = true;
    }
    for (const key of Object.keys(sent)) {
      const value = sent[key];
      if (value === undefined) continue;
      if (found.problems.length >= ENOUGH_PROBLEMS) break;
      const declared = node.properties.has(key);
      const at = place.field(key, declared, declared && !node.required.has(key));
      // Beside a missing field, an unknown key is likely to be that field under a wrong name.
      const isUnknown =
        !declared &&
        !node.declares(key) &&
        (node.extraKeys === "refused" || (isIncomplete && node.extraKeys === "unmentioned"));
      if (isUnknown) {
        found.problems.push({ kind: "unknown-key", place: at, node, value });
        continue;
      }
      const result = this.visit(value, node.field(key), at, found);
      if (result === value) continue;
      copy ??= { ...sent };
      if (result === ABSENT) delete copy[key];
      else put(copy, key, result);
    }
    return copy ?? sent;
  }

  private scene(shape: SchemaNode, { position, key, optional }: Place, failing: boolean, digits?: string): Scene {
    return { shape, tool: this.options.tool, position, key, optional, failing, digits, parse: this.parse };
  }

  /** Remembered, because each branch of a union and each look into a wrapper asks for the same text. */
  private readonly parse = (text: string): unknown => {
    this.embedded ??= new Map();
    if (!this.embedded.has(text)) this.embedded.set(text, readEmbedded(text));
    return this.embedded.get(text);
  };
}

function apply(mode: Dispatched["mode"], value: unknown, scene: Scene): unknown {
  const applies =
    (scene.failing || mode.onValid) && mode.errorSignature.where?.(scene) !== false && mode.guard(value, scene);
  return applies ? mode.transform(value, scene) : undefined;
}

/** The arguments after repair. They may run only if nothing is among the problems. */
export function walk(value: unknown, root: SchemaNode, options: WalkOptions): { result: unknown; found: Findings } {
  const found = new Findings();
  return { result: new Walk(options).visit(value, root, Place.root, found), found };
}
