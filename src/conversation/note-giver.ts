import type { ProfileCache } from "../counters/profile-cache.js";
import type { Fix, Judgement, KnownTool } from "../repair/types.js";
import { isNoteDue, isSilenced, MAX_NOTES, noteLine, suspectNote, suspectsIn } from "../teaching/index.js";
import { fixesAlike } from "../telemetry/index.js";
import type { Context } from "./context.js";

const MAX_TOOLS = 500;
const MAX_ANNOUNCEMENTS = 16;

export interface Notes {
  /** The lines to put before the tool's result. */
  readonly text: string;
  readonly modes: readonly string[];
}

export const NO_NOTES: Notes = { text: "", modes: [] };

interface Throttle {
  firings: number;
  /** Stays set while a due note finds no room, so that it goes with the next firing. */
  due: boolean;
  noted: boolean;
  /** The last note, kept because the same fault tends to repeat and rendering costs as much as the repair. */
  last?: { readonly fix: Fix; readonly line: string };
}

const isChoice = ({ chosen }: Fix) => chosen !== undefined;

/** Decides which notes one conversation gets. */
export class NoteGiver {
  readonly #throttles = new Map<string, Map<string, Throttle>>();

  constructor(
    private readonly context: Context,
    private readonly cache: ProfileCache,
    /** Called just before a mode's first note on a tool, which divides its calls into before and after. */
    private readonly beforeFirstNote: () => void,
  ) {}

  hasNoted(tool: KnownTool | undefined, mode: string): boolean {
    return (tool && this.#throttles.get(tool.name)?.get(mode)?.noted) ?? false;
  }

  notesFor({ tool, fixes, result }: Judgement, fired: readonly string[]): Notes {
    if (!tool || result.outcome === "bounced") return NO_NOTES;
    const { settings } = this.context;
    const lines: string[] = [];
    const modes: string[] = [];
    if (fixes.some(isChoice)) {
      const choices = fixes.filter(isChoice).slice(0, MAX_ANNOUNCEMENTS);
      lines.push(noteLine(choices.map((fix) => this.#sentence(tool, fix)).join(" ")));
      modes.push(...new Set(choices.map(({ mode }) => mode)));
    }
    for (const mode of settings.notes ? fired : []) {
      const throttle = modes.includes(mode) ? undefined : this.#takeTurn(tool, mode, lines.length);
      const fix = throttle && fixes.find((each) => each.mode === mode);
      if (!fix) continue;
      if (!throttle.last || !fixesAlike(throttle.last.fix, fix)) {
        throttle.last = { fix, line: noteLine(this.#sentence(tool, fix)) };
      }
      lines.push(throttle.last.line);
      modes.push(mode);
    }
    if (settings.suspectNotes) {
      for (const [kind, field] of suspectsIn(tool, result.arguments)) {
        if (this.#takeTurn(tool, kind, lines.length)) lines.push(noteLine(suspectNote(kind, tool.name, field)));
      }
    }
    if (lines.length === 0) return NO_NOTES;

    const text = lines.join("\n");
    this.cache.add("total", [], { notes: lines.length, noteChars: text.length });
    for (const mode of modes) this.cache.add("mode", [mode], { notes: 1 });
    return { text, modes };
  }

  #sentence(tool: KnownTool, fix: Fix): string {
    return this.context.catalogue.modes.get(fix.mode)?.note(tool.name, fix) ?? "";
  }

  /** Counts a firing, and returns its throttle if its note goes out. */
  #takeTurn(tool: KnownTool, mode: string, linesSoFar: number): Throttle | undefined {
    const throttle = this.#throttleOf(tool.name, mode);
    throttle.firings++;
    throttle.due ||= isNoteDue(throttle.firings, this.context.settings.policy.noteEvery);
    if (!throttle.due || linesSoFar >= MAX_NOTES || isSilenced(this.cache.profile, mode)) return undefined;
    if (!throttle.noted) this.beforeFirstNote();
    throttle.due = false;
    throttle.noted = true;
    return throttle;
  }

  #throttleOf(tool: string, mode: string): Throttle {
    let byMode = this.#throttles.get(tool);
    if (!byMode) {
      if (this.#throttles.size >= MAX_TOOLS) this.#throttles.clear();
      byMode = new Map();
      this.#throttles.set(tool, byMode);
    }
    let throttle = byMode.get(mode);
    if (!throttle) {
      throttle = { firings: 0, due: false, noted: false };
      byMode.set(mode, throttle);
    }
    return throttle;
  }
}
