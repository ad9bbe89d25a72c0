import { readdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { type Static, Type } from "@sinclair/typebox";
import { PathString } from "toolcoach";

const Read = Type.Object({ path: PathString(), lines: Type.Optional(Type.Integer({ minimum: 1 })) });
const Write = Type.Object({ path: PathString(), content: Type.String() });

export const tools = [
  { name: "list_files", description: "List the files.", inputSchema: Type.Object({}) },
  { name: "read_file", description: "Read the first lines of a file.", inputSchema: Read },
  { name: "write_file", description: "Create or overwrite a file.", inputSchema: Write },
];

/** Runs the tools on the files directly inside one folder. */
export function fileExecutor(folder: string) {
  return async (name: string, args: Static<typeof Read> & Static<typeof Write>): Promise<string> => {
    if (name === "list_files") return (await readdir(folder)).join("\n");
    const file = join(folder, basename(args.path));
    if (name === "read_file") return (await readFile(file, "utf8")).split("\n").slice(0, args.lines).join("\n");
    await writeFile(file, args.content);
    return `Wrote ${args.content.length} characters to ${args.path}.`;
  };
}
