import { fields, listOf, oneOfWords } from "../case-schemas.js";
import { defineMode, type Site } from "../mode.js";
import { fold } from "../spelling.js";
import { onlyOne, own } from "../values.js";

const aliasesAt = ({ tool, key }: Site) => own(tool.options.valueAliases, key);

function meantBy(word: string, site: Site): string | undefined {
  const aliases = aliasesAt(site) ?? {};
  const respelled = Object.entries(aliases).filter(([alias]) => alias.length > 2 && fold(alias) === fold(word));
  return own(aliases, word) ?? onlyOne(respelled)?.[1];
}

const status = oneOfWords("pending", "completed");
const options = { valueAliases: { status: { done: "completed", pending: "completed" } } };

export const enumAliasResolve = defineMode<string>({
  name: "enumAliasResolve",
  summary: "Opt-in by `valueAliases`: another word for an allowed value becomes that value.",
  evidence: "`valueAliases` gives the word, and the schema refuses it as sent.",
  step: "coerce",
  errorSignature: { expected: ["string"], received: ["string"], where: (site) => aliasesAt(site) !== undefined },
  guard: (word, scene) => scene.shape.accepts(meantBy(word, scene)),
  transform: meantBy,
  cases: [
    { schema: fields({ status }), options, sent: '{"status":"done"}', ran: { status: "completed" } },
    { schema: fields({ status: listOf(status) }), options, sent: '{"status":"Done"}', ran: { status: ["completed"] } },
    { schema: fields({ status }), options, sent: '{"status":"pending"}', ran: "untouched" },
    { schema: fields({ status }), sent: '{"status":"done"}', ran: "bounces" },
  ],
});
