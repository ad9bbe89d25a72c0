import { basename } from "node:path";
import manifest from "../package.json" with { type: "json" };

/** The library's entry points, derived from `exports` so that they are listed once. */
export const entryPoints = Object.entries(manifest.exports).flatMap(([subpath, target]) =>
  typeof target === "string"
    ? []
    : {
        specifier: manifest.name + subpath.slice(1),
        source: target.types.replace("dist/types/", "").replace(/\.d\.ts$/, ".ts"),
        bundle: basename(target.default, ".js"),
      },
);
