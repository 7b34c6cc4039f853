/** A turn of `log --json`, cut down to what tests compare. */
export const filesOf = (turn) => turn.files.map(({ kind, path }) => `${kind} ${path}`);
export const uncertainOf = (turn) => turn.files.filter((file) => file.doubt).map(({ path }) => path);
/** Also of an undo's outcome. */
export const noticesOf = ({ notices = [] }) => notices.map(({ kind, subject }) => `${kind} ${subject}`);
