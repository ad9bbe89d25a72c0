import { type Json, parseRecord, record, string } from "../json.js";
import { rawArguments } from "../parts.js";

const OWN_FIELDS = new Set(["index", "id", "function"]);

interface Draft {
  id: string;
  name: string;
  fragments: string[];
  /** The arguments came as an object. */
  parsed: unknown;
  /** A delta named the tool again after its arguments had begun. */
  renamed: boolean;
  /** Fields that only the server understands. */
  rest: Json;
}

/** Fragments concatenate, unless that gives no object and the last one resends all that came before. */
function argumentsOf({ fragments, parsed }: Draft, cutOff: boolean): unknown {
  if (parsed !== undefined && fragments.length === 1) return parsed;
  const joined = fragments.join("");
  const last = fragments.at(-1) ?? "";
  if (cutOff || fragments.length < 2 || !last.trimStart().startsWith("{") || parseRecord(joined)) return joined;
  const resent =
    joined === last + last ||
    fragments.every((fragment, index) => index === 0 || fragment.startsWith(fragments[index - 1] ?? ""));
  return resent ? last : joined;
}

function beginsAnother(draft: Draft, id: string, name: string, fragment: string): boolean {
  // Some servers make up a new id for every delta, so an id alone begins nothing.
  if (id !== "" && draft.id !== "" && id !== draft.id) return name !== "";
  if (draft.fragments.length === 0) return false;
  if (name !== "" && draft.name !== "" && name !== draft.name) return true;
  if (id !== "" || !(name !== "" || draft.renamed) || !fragment.startsWith("{")) return false;
  if (!draft.fragments.at(-1)?.trimEnd().endsWith("}")) return false;
  const earlier = draft.fragments.join("");
  return earlier !== fragment && earlier !== "{}" && parseRecord(earlier) !== undefined;
}

/** Puts calls together from deltas, whose indexes may be absent or repeated and whose fields may be split or resent. */
export class CallDeltas {
  readonly #drafts: Draft[] = [];
  readonly #byIndex = new Map<unknown, Draft>();
  readonly #byId = new Map<string, Draft>();

  add(delta: Json): void {
    const { name: givenName, arguments: value } = record(delta.function);
    const id = string(delta.id);
    const name = string(givenName);
    const fragment = rawArguments(value ?? "");

    let draft = delta.index == null ? (this.#byId.get(id) ?? this.#drafts.at(-1)) : this.#byIndex.get(delta.index);
    // A server that numbers every delta still names a call only in its first.
    if (!draft && id === "" && name === "" && delta.type == null) draft = this.#drafts.at(-1);
    if (!draft || beginsAnother(draft, id, name, fragment)) {
      const inherited = draft?.renamed ? draft.name : "";
      draft = {
        id: "",
        name: name === "" ? inherited : "",
        fragments: [],
        parsed: undefined,
        renamed: false,
        rest: {},
      };
      this.#drafts.push(draft);
    }
    this.#byIndex.set(delta.index, draft);
    if (id !== "") this.#byId.set(id, draft);

    draft.id ||= id;
    if (name !== "") draft.name = name.startsWith(draft.name) ? name : draft.name + name;
    draft.renamed = fragment === "" && (draft.renamed || (name !== "" && draft.fragments.length > 0));
    if (fragment !== "") draft.fragments.push(fragment);
    if (value != null && typeof value !== "string") draft.parsed = value;
    const others = Object.keys(delta).filter((key) => !OWN_FIELDS.has(key) && delta[key] != null);
    for (const key of others) {
      draft.rest = {
        ...draft.rest,
        [key]: key === "custom" ? joinCustom(draft.rest.custom, delta.custom) : delta[key],
      };
    }
  }

  /** The calls as a whole reply would hold them. */
  calls(cutOff: boolean): Json[] {
    return this.#drafts.map((draft) =>
      draft.rest.custom
        ? { id: draft.id, ...draft.rest }
        : { id: draft.id, ...draft.rest, function: { name: draft.name, arguments: argumentsOf(draft, cutOff) } },
    );
  }
}

function joinCustom(earlier: unknown, later: unknown): Json {
  return { ...record(later), ...record(earlier), input: string(record(earlier).input) + string(record(later).input) };
}
