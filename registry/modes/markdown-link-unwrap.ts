import { fields, listOf, string } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { isPathField } from "../roles.js";

/** Every path that this mode changes holds this, so the fast path needs to look for nothing else. */
export const LINK_MARK = "](";
/** With neither a scheme nor a dot, `[id](id)` may be a route folder of a web framework. */
const SELF_LINK = /\[([^[\]]+)\]\((?:https?:\/\/|(?=[^()[\]]*\.))\1\/?\)/g;

export const withoutSelfLinks = (path: string): string => path.replace(SELF_LINK, "$1");

const schema = fields({ path: string }, { text: string });

export const markdownLinkUnwrap = defineMode<string>({
  name: "markdownLinkUnwrap",
  summary: "In a path field, a markdown link whose text equals its address becomes the text. Also on valid calls.",
  evidence: "The address is the text again, with a scheme or a dot.",
  step: "coerce",
  onValid: true,
  errorSignature: { expected: ["string"], received: ["string"], where: isPathField },
  guard: (path) => path.includes(LINK_MARK) && path.search(SELF_LINK) >= 0,
  transform: withoutSelfLinks,
  cases: [
    { schema, sent: '{"path":"docs/[a.md](http://a.md)"}', ran: { path: "docs/a.md" } },
    { schema, sent: '{"path":"[a.md](http://b.md)"}', ran: "untouched" },
    { schema, sent: '{"path":"a","text":"[a.md](http://a.md)"}', ran: "untouched" },
    { schema, sent: '{"path":"app/[id](id)/page.tsx"}', ran: "untouched" },
    { schema: fields({ paths: listOf(string) }), sent: '{"paths":"[a.md](http://a.md)"}', ran: { paths: ["a.md"] } },
  ],
});
