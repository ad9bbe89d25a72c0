import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

function repeatedKeyIn({ type, children = [] }: Node): Node | undefined {
  const keys = type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const seen = new Set<string>();
  return keys.find(({ value }) => seen.has(value) || !seen.add(value)) ?? children.map(repeatedKeyIn).find(Boolean);
}

/** JSON with comments and trailing commas. A repeated key throws, since a pasted section would silently replace another. */
export function parseJsonWithComments(text: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const lineAt = (offset: number) => text.slice(0, offset).split("\n").length;
  const [error] = errors;
  if (error || !tree) {
    const words = error && printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    throw new Error(`It is not JSON at line ${lineAt(error?.offset ?? 0)}: ${words?.toLowerCase()}.`);
  }
  const repeated = repeatedKeyIn(tree);
  if (repeated) throw new Error(`"${repeated.value}" comes again at line ${lineAt(repeated.offset)}. Merge the two.`);
  // The parser's objects have no prototype.
  return structuredClone(getNodeValue(tree));
}
