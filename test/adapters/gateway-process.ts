import { temporaryFolder } from "../store/helpers.js";
import { startCommand } from "../store/processes.js";

/** Runs `toolcoach serve` in front of a scripted server, with a store of its own. */
export async function gatewayFor(upstream, flags = [], env = {}) {
  const store = temporaryFolder();
  const serve = ["serve", "--upstream", upstream.url, "--port", "0", "--store", store];
  const { child, ended, prints } = startCommand([...serve, ...flags], env);
  const [url] = await prints(/http:\S+\/v1/);
  return { url, store, stop: () => child.kill("SIGTERM") && ended };
}
