import { job, question, type Toolset } from "./job.js";

const create = (name: string, entityType: string, fact: string) => ({
  name: "create_entities",
  arguments: { entities: [{ name, entityType, observations: [fact] }] },
});
const observe = (entityName: string, fact: string) => ({
  name: "add_observations",
  arguments: { observations: [{ entityName, contents: [fact] }] },
});
const relate = (from: string, relationType: string, to: string) => ({
  name: "create_relations",
  arguments: { relations: [{ from, to, relationType }] },
});
const unrelate = (from: string, relationType: string, to: string) => ({
  ...relate(from, relationType, to),
  name: "delete_relations",
});
const forget = (name: string) => ({ name: "delete_entities", arguments: { entityNames: [name] } });

export const GRAPH_FILE = "graph.jsonl";

const entities = {
  Elsa: "person",
  Jonas: "person",
  Bergen: "city",
  Nadia: "person",
  Tomas: "person",
  Ghent: "city",
  Northwind: "company",
  Oldmill: "company",
  Typo: "project",
};
const graph = [
  ...Object.entries(entities).map(([name, entityType]) => ({ type: "entity", name, entityType, observations: [] })),
  { type: "relation", from: "Nadia", to: "Northwind", relationType: "works at" },
  { type: "relation", from: "Tomas", to: "Nadia", relationType: "knows" },
];

export const memory: Toolset = {
  name: "memory",
  offered: ["create_entities", "create_relations", "add_observations", "delete_entities", "delete_relations"],
  files: { [GRAPH_FILE]: graph.map((line) => JSON.stringify(line)).join("\n") },
  jobs: [
    job(
      "learning",
      [`Remember a new person named "Ravi", with the fact "plays cello".`, create("Ravi", "person", "plays cello")],
      [`Then link "Ravi" to "Elsa" with the relation "knows".`, relate("Ravi", "knows", "Elsa")],
    ),
    job(
      "learning",
      [`Add the fact "speaks Danish" to the existing entry "Elsa".`, observe("Elsa", "speaks Danish")],
      [`Then record the relation "visits" from "Elsa" to "Bergen".`, relate("Elsa", "visits", "Bergen")],
    ),
    job(
      "learning",
      [
        `Add "Tartu" to the graph as a city, with the note "has a university".`,
        create("Tartu", "city", "has a university"),
      ],
      [`Then attach the observation "rains often" to "Bergen".`, observe("Bergen", "rains often")],
    ),
    job(
      "learning",
      [`Record the relation "lives in" from "Jonas" to "Bergen".`, relate("Jonas", "lives in", "Bergen")],
      [`Then attach the observation "keeps bees" to "Jonas".`, observe("Jonas", "keeps bees")],
      [
        `Finally, store a new cat called "Pixel" with the observation "sleeps all day".`,
        create("Pixel", "cat", "sleeps all day"),
      ],
    ),
    job(
      "learning",
      [`Add the fact "runs marathons" to the existing entry "Jonas".`, observe("Jonas", "runs marathons")],
      [
        `Then remember a new company named "Lumen", with the fact "makes lamps".`,
        create("Lumen", "company", "makes lamps"),
      ],
    ),
    job(
      "main",
      [`Remember a new person named "Farid", with the fact "bakes bread".`, create("Farid", "person", "bakes bread")],
      [`Then link "Farid" to "Northwind" with the relation "works at".`, relate("Farid", "works at", "Northwind")],
    ),
    job(
      "main",
      [`Add the fact "likes sailing" to the existing entry "Nadia".`, observe("Nadia", "likes sailing")],
      [`Then record the relation "mentors" from "Nadia" to "Tomas".`, relate("Nadia", "mentors", "Tomas")],
    ),
    job(
      "main",
      [
        `Add "Quito" to the graph as a city, with the note "lies very high".`,
        create("Quito", "city", "lies very high"),
      ],
      [`Then attach the observation "collects stamps" to "Tomas".`, observe("Tomas", "collects stamps")],
    ),
    job(
      "main",
      [`Link "Tomas" to "Ghent" with the relation "studies in".`, relate("Tomas", "studies in", "Ghent")],
      [`Then add the fact "has canals" to the existing entry "Ghent".`, observe("Ghent", "has canals")],
    ),
    job(
      "main",
      [
        `Store a new dog called "Biscuit" with the observation "fears thunder".`,
        create("Biscuit", "dog", "fears thunder"),
      ],
      [`Then record the relation "owns" from "Nadia" to "Biscuit".`, relate("Nadia", "owns", "Biscuit")],
    ),
    job(
      "main",
      [`Attach the observation "sells tea" to "Northwind".`, observe("Northwind", "sells tea")],
      [
        `Then remember a new project named "Harbor", with the fact "starts in May".`,
        create("Harbor", "project", "starts in May"),
      ],
    ),
    job(
      "main",
      [`Record the relation "is based in" from "Northwind" to "Ghent".`, relate("Northwind", "is based in", "Ghent")],
      [`Then add "Yuki" to the graph as a person, with the note "draws maps".`, create("Yuki", "person", "draws maps")],
    ),
    job(
      "main",
      [`Add the fact "moved house" to the existing entry "Tomas".`, observe("Tomas", "moved house")],
      [`Then remove "Oldmill" from the graph.`, forget("Oldmill")],
    ),
    job(
      "main",
      [`Store a new team called "Atlas" with the observation "meets weekly".`, create("Atlas", "team", "meets weekly")],
      [`Then link "Nadia" to "Atlas" with the relation "leads".`, relate("Nadia", "leads", "Atlas")],
      [`Finally, attach the observation "was promoted" to "Nadia".`, observe("Nadia", "was promoted")],
    ),
    job(
      "main",
      [`Remember a new person named "Wren", with the fact "fixes bikes".`, create("Wren", "person", "fixes bikes")],
      [`Then record the relation "lives in" from "Wren" to "Ghent".`, relate("Wren", "lives in", "Ghent")],
      [`Next, add the fact "is hiring" to the existing entry "Northwind".`, observe("Northwind", "is hiring")],
      [`Finally, delete the entry "Typo".`, forget("Typo")],
    ),
    job(
      "untaught",
      [`Remove "Oldmill" from the graph.`, forget("Oldmill")],
      [`Then remove the relation "works at" from "Nadia" to "Northwind".`, unrelate("Nadia", "works at", "Northwind")],
    ),
    job(
      "untaught",
      [`Delete the "knows" link that goes from "Tomas" to "Nadia".`, unrelate("Tomas", "knows", "Nadia")],
      [`Then delete the entry "Typo".`, forget("Typo")],
    ),
    job(
      "untaught",
      [`Delete the entry "Oldmill".`, forget("Oldmill")],
      [`Then remove "Ghent" from the graph.`, forget("Ghent")],
    ),
    job(
      "untaught",
      [`Remove the relation "knows" from "Tomas" to "Nadia".`, unrelate("Tomas", "knows", "Nadia")],
      [
        `Then delete the "works at" link that goes from "Nadia" to "Northwind".`,
        unrelate("Nadia", "works at", "Northwind"),
      ],
    ),
    question("Which planet is closest to the Sun?", /mercury/i),
    question("Who wrote Romeo and Juliet?", /shakespeare/i),
    question("What is the capital of Japan?", /tokyo/i),
  ],
};
