const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const LOOKALIKES: Record<string, string> = { "<": "‹", ">": "›", "`": "'" };

/** Text from a model or a tool server as one bounded line that can open no tag, code span or terminal escape. */
export function neutralise(text: string, maxLength = 80): string {
  const bounded = text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
  return bounded.replace(INVISIBLE, " ").replace(/[<>`]/g, (mark) => LOOKALIKES[mark] ?? mark);
}
