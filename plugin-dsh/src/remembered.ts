/** Gives the same promise for the same key, until it rejects or is forgotten. */
export function remembered<Key, Value>(load: (key: Key) => Promise<Value>) {
  const known = new Map<Key, Promise<Value>>();
  function get(key: Key): Promise<Value> {
    let promise = known.get(key);
    if (!promise) {
      promise = load(key);
      known.set(key, promise);
      promise.catch(() => known.delete(key));
    }
    return promise;
  }
  return Object.assign(get, { forget: (key: Key) => known.delete(key) });
}
