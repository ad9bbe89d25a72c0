/** Layout, the kind of quotation mark and JSON's escapes change when text is copied. */
const essence = (text: string) => text.replace(/\\[nrt]|[\s\\"']/g, "");

/** Gives a test of whether an envelope repeats part of one of these texts. They are prepared only if it is used. */
export function repeatsOneOf(texts: readonly string[]): (envelope: string) => boolean {
  let prepared: string[] | undefined;
  return (envelope) => {
    prepared ??= texts.map(essence);
    const wanted = essence(envelope);
    return prepared.some((text) => text.includes(wanted));
  };
}
