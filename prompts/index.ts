/// <reference path="./handlebars-runtime.d.ts" />
import Handlebars from "handlebars/runtime.js";
import { type PromptId, specs } from "./generated.js";

export type { PromptId };

const templates = new Map<PromptId, (facts: object) => string>();

export function isPromptId(id: string): id is PromptId {
  return Object.hasOwn(specs, id);
}

/** Fills a template. Nothing is escaped, so pass untrusted names through `neutralise` first. */
export function render(id: PromptId, facts: object = {}): string {
  let template = templates.get(id);
  if (!template) {
    template = Handlebars.template(specs[id]());
    templates.set(id, template);
  }
  return template(facts).trim();
}
