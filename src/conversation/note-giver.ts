import type { ProfileCache } from "../counters/profile-cache.js";
import { subjectOf } from "../counters/tally.js";
import type { Fix, Judgement, KnownTool } from "../repair/types.js";
import {
  type CostlyFault,
  costlyFaultsIn,
  isNoteDue,
  isSilenced,
  leakedMarkupNote,
  MAX_NOTES,
  noteLines,
  toolNote,
} from "../teaching/index.js";
import type { Context } from "./context.js";

const MAX_THROTTLES = 5000;
const THROTTLE_BYTES = 100;
const MAX_ANNOUNCEMENTS = 16;

export interface Notes {
  /** The lines to put before the tool's result. */
  readonly text: string;
  readonly subjects: readonly string[];
}

export const NO_NOTES: Notes = { text: "", subjects: [] };

interface Throttle {
  firings: number;
  /** Stays set while a due note finds no room, so that it goes with the next firing. */
  due: boolean;
  noted: boolean;
}

/** Decides which notes one conversation gets. */
export class NoteGiver {
  /** By subject and tool. */
  readonly #throttles = new Map<string, Throttle>();

  constructor(
    private readonly context: Context,
    private readonly cache: ProfileCache,
    /** Called just before a subject's first note on a tool, which divides its calls into before and after. */
    private readonly beforeFirstNote: () => void,
  ) {}

  get bytes(): number {
    return [...this.#throttles.keys()].reduce((sum, key) => sum + key.length + THROTTLE_BYTES, 0);
  }

  hasNoted(tool: KnownTool | undefined, subject: string): boolean {
    return (tool && this.#throttles.get(`${subject}\n${tool.name}`)?.noted) ?? false;
  }

  /** `hidden` are the faults of earlier attempts at this call, which the model will not see again. */
  notesFor(judgement: Judgement, modes: readonly string[], hidden: readonly CostlyFault[], unseen = false): Notes {
    const { tool, fixes, result } = judgement;
    if (!tool || result.outcome === "bounced") return NO_NOTES;
    const { settings, catalogue } = this.context;
    const sentenceOn = (fix: Fix | undefined) => (fix && catalogue.modes.get(fix.mode)?.note(tool.name, fix)) ?? "";
    const choices = fixes.filter(({ chosen }) => chosen !== undefined).slice(0, MAX_ANNOUNCEMENTS);
    const sentences = choices.length > 0 ? [choices.map(sentenceOn).join(" ")] : [];
    const subjects = new Set(choices.map(({ mode }) => mode));
    const offer = (subject: string, sentence: () => string) => {
      if (!settings.notes || subjects.has(subject) || !this.#takeTurn(tool, subject, sentences.length, unseen)) return;
      sentences.push(sentence());
      subjects.add(subject);
    };

    const own = costlyFaultsIn(judgement);
    if (own.length + hidden.length > 0) offer(subjectOf(tool.name), () => toolNote(tool, own, hidden));
    for (const mode of modes) offer(mode, () => sentenceOn(fixes.find((fix) => fix.mode === mode)));
    const suspicion = settings.suspectNotes && leakedMarkupNote(result.arguments);
    if (suspicion && this.#takeTurn(tool, "leakedMarkup", sentences.length, unseen)) sentences.push(suspicion);
    if (sentences.length === 0) return NO_NOTES;

    const text = noteLines(sentences);
    if (unseen) return { text, subjects: [] };
    this.cache.add("total", [], { notes: sentences.length, noteChars: text.length });
    for (const subject of subjects) this.cache.add("mode", [subject], { notes: 1 });
    return { text, subjects: [...subjects] };
  }

  /** Counts a firing, and says whether its note goes out. */
  #takeTurn(tool: KnownTool, subject: string, notesSoFar: number, unseen: boolean): boolean {
    const key = `${subject}\n${tool.name}`;
    const throttle = this.#throttles.get(key) ?? { firings: 0, due: false, noted: false };
    if (this.#throttles.size >= MAX_THROTTLES) this.#throttles.clear();
    this.#throttles.set(key, throttle);
    throttle.firings++;
    throttle.due ||= isNoteDue(throttle.firings, this.context.settings.policy.noteEvery);
    if (!throttle.due || notesSoFar >= MAX_NOTES || isSilenced(this.cache.profile, subject)) return false;
    throttle.due = false;
    if (unseen) return true;
    if (!throttle.noted) this.beforeFirstNote();
    throttle.noted = true;
    return true;
  }
}
