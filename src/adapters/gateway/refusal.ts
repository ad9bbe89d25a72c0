/** A request that the gateway itself turns down. The message holds nothing of the request. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}
