// The package types only the extensionless path, which an ES module cannot import.
declare module "handlebars/runtime.js" {
  const runtime: { template(spec: object): (facts: object) => string };
  export default runtime;
}
