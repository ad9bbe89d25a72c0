import { job, question, type Toolset } from "./job.js";

const write = (path: string, content: string) => ({ name: "write", arguments: { path, content } });
const edit = (path: string, oldText: string, newText: string) => ({
  name: "edit",
  arguments: { path, edits: [{ oldText, newText }] },
});

export const pi: Toolset = {
  name: "pi",
  offered: ["read", "write", "edit"],
  files: {
    "server.ini": "host=localhost\nport=8080\n",
    "build.cfg": "mode=debug\ncompiler=gcc\n",
    "greet.py": 'print("Hello, friend")\n',
    "deps.txt": "flask\nrequests\n",
    "version.txt": "version 1.4.2\n",
    "app.yaml": "env: staging\nlog: verbose\nregion: west\n",
    "limits.js": "const maxRows = 250;\n",
    "theme.css": "p { color: navy; font-family: serif }\n",
    "about.md": "Sparrow is in beta.\n",
    "query.sql": "SELECT id FROM customers ORDER BY id ASC;\n",
  },
  jobs: [
    job(
      "learning",
      [`In server.ini, replace "8080" with "9090".`, edit("server.ini", "8080", "9090")],
      [`Then create NOTICE.txt containing "port changed".`, write("NOTICE.txt", "port changed")],
    ),
    job(
      "learning",
      [`Save the text "platform team" as owner.txt.`, write("owner.txt", "platform team")],
      [`Then change "debug" to "release" in build.cfg.`, edit("build.cfg", "debug", "release")],
    ),
    job(
      "learning",
      [`Update greet.py so that "Hello" becomes "Welcome".`, edit("greet.py", "Hello", "Welcome")],
      [`Then in server.ini, replace "localhost" with "intranet".`, edit("server.ini", "localhost", "intranet")],
    ),
    job(
      "learning",
      [`In the file build.cfg, swap "gcc" for "clang".`, edit("build.cfg", "gcc", "clang")],
      [`Then make a new file status.txt that says "compiler switched".`, write("status.txt", "compiler switched")],
      [`Finally, change "friend" to "visitor" in greet.py.`, edit("greet.py", "friend", "visitor")],
    ),
    job(
      "learning",
      [`Create plan.md containing "ship on Thursday".`, write("plan.md", "ship on Thursday")],
      [`Then update deps.txt so that "flask" becomes "django".`, edit("deps.txt", "flask", "django")],
    ),
    job(
      "main",
      [`In version.txt, replace "1.4.2" with "1.5.0".`, edit("version.txt", "1.4.2", "1.5.0")],
      [`Then create news.md containing "faster startup".`, write("news.md", "faster startup")],
    ),
    job(
      "main",
      [`Save the text "Mina Park" as authors.txt.`, write("authors.txt", "Mina Park")],
      [`Then change "staging" to "production" in app.yaml.`, edit("app.yaml", "staging", "production")],
    ),
    job(
      "main",
      [`Update limits.js so that "250" becomes "400".`, edit("limits.js", "250", "400")],
      [`Then in theme.css, replace "navy" with "teal".`, edit("theme.css", "navy", "teal")],
    ),
    job(
      "main",
      [`Change "Sparrow" to "Falcon" in about.md.`, edit("about.md", "Sparrow", "Falcon")],
      [`Then make a new file rename.txt that says "new project name".`, write("rename.txt", "new project name")],
    ),
    job(
      "main",
      [`In the file theme.css, swap "serif" for "monospace".`, edit("theme.css", "serif", "monospace")],
      [`Then change "verbose" to "quiet" in app.yaml.`, edit("app.yaml", "verbose", "quiet")],
    ),
    job(
      "main",
      [`Create docs/faq.md containing "ask in the forum".`, write("docs/faq.md", "ask in the forum")],
      [`Then in about.md, replace "beta" with "stable".`, edit("about.md", "beta", "stable")],
    ),
    job(
      "main",
      [`Update query.sql so that "customers" becomes "suppliers".`, edit("query.sql", "customers", "suppliers")],
      [`Then save the text "check the join" as review.txt.`, write("review.txt", "check the join")],
    ),
    job(
      "main",
      [`In limits.js, replace "maxRows" with "maxItems".`, edit("limits.js", "maxRows", "maxItems")],
      [`Then in the file query.sql, swap "ASC" for "DESC".`, edit("query.sql", "ASC", "DESC")],
    ),
    job(
      "main",
      [`Make a new file freeze.txt that says "no merges today".`, write("freeze.txt", "no merges today")],
      [`Then in the file version.txt, swap "1.4.2" for "2.0.0".`, edit("version.txt", "1.4.2", "2.0.0")],
      [`Finally, save the text "second edition" as tag.txt.`, write("tag.txt", "second edition")],
    ),
    job(
      "main",
      [`Change "west" to "east" in app.yaml.`, edit("app.yaml", "west", "east")],
      [`Then in theme.css, replace "navy" with "maroon".`, edit("theme.css", "navy", "maroon")],
      [`Next, create moved.txt containing "region changed".`, write("moved.txt", "region changed")],
      [`Finally, save the text "now maroon" as colour.txt.`, write("colour.txt", "now maroon")],
    ),
    question("What does HTML stand for?", /hyper ?text markup/i),
    question("Which keyword defines a function in Python?", /\bdef\b/),
    question("How many bits are in a byte?", /\b(8|eight)\b/i),
  ],
};
