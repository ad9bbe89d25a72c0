import { unescape as percentDecode } from "node:querystring";
import { type Fields, isRecord, own } from "../../registry/index.js";
import { spend } from "./budget.js";

/** Keywords whose values are data, in which an `$id` means nothing. */
const DATA_KEYWORDS = new Set(["const", "enum", "default", "examples"]);
const NAME_MAPS = new Set([
  "properties",
  "patternProperties",
  "$defs",
  "definitions",
  "dependentSchemas",
  "dependencies",
]);

/** By `$schema` or, where there is none, by the keyword that holds the definitions. */
function isOldDraft(document: Fields): boolean {
  if (typeof document.$schema === "string") return /json-schema\.org\/draft-0[3-7]\//.test(document.$schema);
  const text = JSON.stringify(document);
  return text.includes('"definitions":') && !text.includes('"$defs":');
}

/** Dynamic anchors by name. The anchor of a `$recursiveRef` is named "". */
export type DynamicScope = ReadonlyMap<string, Fields>;

/** The document, or a schema with an `$id`, down to the next `$id`. */
interface Resource {
  readonly uri: string;
  readonly root: Fields;
  readonly anchors: Map<string, Fields>;
  readonly dynamicAnchors: Map<string, Fields>;
}

const resourceAt = (uri: string, root: Fields): Resource => ({
  uri,
  root,
  anchors: new Map(),
  dynamicAnchors: new Map(),
});
const resolve = (address: string, base: string): string =>
  URL.canParse(address, base) ? new URL(address, base).href : address;

/** Finds what a reference points to within one schema. Nothing is ever fetched. */
export class References {
  private readonly byAddress = new Map<string, Resource>();
  private readonly enclosing = new Map<Fields, Resource>();
  private readonly document: Resource;
  private readonly isOldDraft: boolean;

  constructor(root: Fields) {
    this.document = resourceAt("schema://document/", root);
    this.isOldDraft = isOldDraft(root);
    this.index(root, this.document);
  }

  /** Up to draft 7, a `$ref` overrides the keywords beside it. */
  overridesSiblings(schema: Fields): boolean {
    return this.isOldDraft && typeof schema.$ref === "string";
  }

  target(reference: string, from: Fields): unknown {
    const [address = "", fragment = ""] = reference.split("#");
    const here = this.enclosing.get(from) ?? this.document;
    const uri = resolve(address, here.uri);
    // Generators paste schemas into one another, so an id may repeat, and a pointer may be meant for the document.
    const resources = address
      ? [uri === here.uri ? here : (this.byAddress.get(uri) ?? this.byAddress.get(address))]
      : [here, this.document];
    return resources.map((resource) => resource && follow(resource, fragment)).find((found) => found !== undefined);
  }

  /** A reference that lands on a dynamic anchor goes on to the outermost anchor of that name. */
  dynamicTarget(reference: string, from: Fields, scope: DynamicScope): unknown {
    const target = this.target(reference, from);
    const name = reference.split("#")[1] ?? "";
    return isRecord(target) && dynamicAnchorOf(target) === name ? (scope.get(name) ?? target) : target;
  }

  /** The scope within a schema: the same object, unless the schema's resource brings new anchors. */
  enter(schema: Fields, scope: DynamicScope): DynamicScope {
    const anchors = [...(this.enclosing.get(schema)?.dynamicAnchors ?? [])];
    spend(anchors.length + scope.size);
    return anchors.every(([name]) => scope.has(name)) ? scope : new Map([...anchors, ...scope]);
  }

  private index(schema: unknown, outer: Resource): void {
    if (Array.isArray(schema)) for (const item of schema) this.index(item, outer);
    if (!isRecord(schema)) return;
    const id = schema.$id ?? schema.id;
    const [address, fragment] = typeof id === "string" ? id.split("#") : [];
    const resource = address ? resourceAt(resolve(address, outer.uri), schema) : outer;
    this.enclosing.set(schema, this.overridesSiblings(schema) && schema !== outer.root ? outer : resource);
    if (address) this.byAddress.set(address, resource).set(resource.uri, resource);
    for (const anchor of [fragment, schema.$anchor, schema.$dynamicAnchor]) {
      if (typeof anchor === "string") resource.anchors.set(anchor, schema);
    }
    const dynamicAnchor = dynamicAnchorOf(schema);
    if (typeof dynamicAnchor === "string") resource.dynamicAnchors.set(dynamicAnchor, schema);
    for (const [keyword, value] of Object.entries(schema)) {
      if (DATA_KEYWORDS.has(keyword)) continue;
      this.index(NAME_MAPS.has(keyword) && isRecord(value) ? Object.values(value) : value, resource);
    }
  }
}

const dynamicAnchorOf = (schema: Fields): unknown => (schema.$recursiveAnchor === true ? "" : schema.$dynamicAnchor);

/** The keys of a JSON Pointer. */
export const keysOf = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

function follow({ root, anchors }: Resource, fragment: string): unknown {
  if (fragment && !fragment.startsWith("/")) return anchors.get(fragment);
  // Unlike `decodeURIComponent`, this leaves a bare `%` as it is.
  return keysOf(percentDecode(fragment)).reduce<unknown>(
    (parent, key) => (typeof parent === "object" && parent !== null ? own(parent as Fields, key) : undefined),
    root,
  );
}
