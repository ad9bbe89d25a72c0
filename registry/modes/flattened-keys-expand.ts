import { fields, integer, listOf, string } from "../case-schemas.js";
import { targetsOf } from "../keys.js";
import { defineMode, type Shape, type Site, UNCERTAIN } from "../mode.js";
import type { Fields } from "../values.js";
import { itemsOf } from "../wrappers.js";

const PATH_KEY = /^[^.[\]]+(?:\.[^.[\]]+|\[[^.[\]]+\]){0,32}(?:\[\])?$/;

const isContainer = (field: Shape | undefined): boolean =>
  field?.kinds?.has("array") === true || field?.kinds?.has("object") === true;

const stepsOf = (key: string): string[] =>
  key
    .split(/[.[\]]+/)
    .filter(Boolean)
    .map((step) => step.replace(/^(["'])(.+)\1$/, "$2"));

/** Past the declared fields, only one step may follow: in `labels.app.tier`, the second dot may be part of a key. */
function leadsThrough([step, ...rest]: readonly string[], shape: Shape, tool: Site["tool"]): boolean {
  if (step === undefined || rest.length === 0) return true;
  const inner = [shape, ...shape.branches].flatMap((branch) =>
    /^\d+$/.test(step)
      ? branch.kinds?.has("array")
        ? branch.item(Number(step))
        : []
      : targetsOf(step, branch, tool).flatMap((key) => branch.properties.get(key) ?? []),
  );
  return [...new Set(inner)].some((field) => leadsThrough(rest, field, tool));
}

function isFlattened(key: string, { shape, tool }: Site): boolean {
  if (!/[.[]/.test(key) || !PATH_KEY.test(key) || shape.declares(key)) return false;
  const steps = stepsOf(key);
  return (
    targetsOf(steps[0] ?? "", shape, tool).some((head) => isContainer(shape.properties.get(head))) &&
    leadsThrough(steps, shape, tool)
  );
}

/** A level under construction. No value that a model sends is one. */
class Level extends Map<string, unknown> {}

/** False when the path collides with another. */
function place(root: Level, steps: readonly string[], value: unknown): boolean {
  let level = root;
  for (const step of steps.slice(0, -1)) {
    if (!level.has(step)) level.set(step, new Level());
    const next = level.get(step);
    if (!(next instanceof Level)) return false;
    level = next;
  }
  const last = steps.at(-1) ?? "";
  return !level.has(last) && Boolean(level.set(last, value));
}

function built(level: unknown): unknown {
  if (!(level instanceof Level)) return level;
  const entries = [...level].map(([step, inner]) => [step, built(inner)] as const);
  if (entries.some(([, value]) => value === UNCERTAIN)) return UNCERTAIN;
  const object = Object.fromEntries(entries);
  return entries.some(([step]) => /^\d+$/.test(step)) ? itemsOf(object) : object;
}

const schema = fields({ rows: listOf(fields({ id: integer })) }, { page: fields({ title: string }) });

export const flattenedKeysExpand = defineMode<Fields>({
  name: "flattenedKeysExpand",
  summary: "Keys written as paths, such as `a[0].b`, become nested values.",
  evidence: "The schema declares every step but the last, and there is no gap or collision.",
  step: "reshape",
  errorSignature: {
    expected: ["object"],
    received: ["object"],
    where: ({ shape }) => [...shape.properties.values()].some(isContainer),
  },
  guard: (flat, scene) => Object.keys(flat).some((key) => isFlattened(key, scene)),
  transform(flat, scene) {
    const root = new Level();
    const fits = Object.keys(flat).every((key) =>
      place(root, isFlattened(key, scene) ? stepsOf(key) : [key], flat[key]),
    );
    return fits ? built(root) : UNCERTAIN;
  },
  cases: [
    { schema, sent: '{"rows[0].id":7,"page.title":"a"}', ran: { rows: [{ id: 7 }], page: { title: "a" } } },
    { schema, sent: '{"rows.1.id":8,"rows.0.id":7}', ran: { rows: [{ id: 7 }, { id: 8 }] } },
    { schema, sent: '{"rows[1].id":7}', ran: "bounces" },
    { schema, sent: '{"rows[0]":{"id":1},"rows[0].id":7}', ran: "bounces" },
    { schema, sent: `{"row[0]['id']":7}`, ran: { rows: [{ id: 7 }] } },
    { schema, sent: '{"rows[]":[{"id":7}]}', ran: { rows: [{ id: 7 }] } },
    { schema: fields({ labels: { type: "object" } }), sent: '{"labels.app":"a"}', ran: { labels: { app: "a" } } },
    { schema: fields({ labels: { type: "object" } }), sent: '{"labels.app.tier":"a"}', ran: "bounces" },
  ],
});
