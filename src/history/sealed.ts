import { createCipheriv, createDecipheriv, hash, randomBytes } from "node:crypto";

const CIPHER = "aes-256-gcm";
const IV_BYTES = 12;
const TAG_BYTES = 16;

/**
 * A place in the store. Its name and its cipher key both derive from a secret that is never stored, so only someone
 * who already holds the conversation can read what is kept about it.
 */
export class Slot {
  readonly name: string;
  readonly #key: Buffer;

  constructor(secret: string) {
    const digest = hash("sha512", secret, "buffer");
    this.name = digest.toString("base64url", 0, 18);
    this.#key = digest.subarray(32);
  }

  seal(text: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, iv);
    const body = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
    return Buffer.concat([iv, cipher.getAuthTag(), body]).toString("base64");
  }

  /** A value that is damaged, or was sealed for another slot, reads as absent. */
  unseal(sealed: string | undefined): string | undefined {
    if (sealed === undefined) return undefined;
    const bytes = Buffer.from(sealed, "base64");
    try {
      const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, IV_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]).toString("utf8");
    } catch {
      return undefined;
    }
  }
}
