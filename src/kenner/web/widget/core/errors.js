/** A request that failed. `status` is 0 where no answer came, and `timedOut` then says why. */
export class KennerError extends Error {
  /**
   * @param {string} message
   * @param {{status?: number, retryAfter?: number, timedOut?: boolean, cause?: unknown}} [details]
   */
  constructor(message, { status = 0, retryAfter = 0, timedOut = false, cause } = {}) {
    super(message, { cause });
    this.name = "KennerError";
    this.status = status;
    /** Seconds until a limit is lifted. */
    this.retryAfter = retryAfter;
    this.timedOut = timedOut;
  }

  /** Whether the same request may succeed later. */
  get retryable() {
    return [0, 401, 408, 429].includes(this.status) || this.status >= 500;
  }
}

/** @param {unknown} cause */
export function asKennerError(cause) {
  return cause instanceof KennerError ? cause : new KennerError("Kenner cannot be reached.", { cause });
}
