/** A patch that cannot be applied. The message names fields, never their values, which may be secret. */
export class PatchError extends Error {
  override readonly name = 'PatchError';

  constructor(
    message: string,
    readonly fix?: string,
  ) {
    super(message);
  }
}
