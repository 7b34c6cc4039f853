/** Gives the same promise for the same key, until it rejects. */
export function remembered<Key, Value>(load: (key: Key) => Promise<Value>): (key: Key) => Promise<Value> {
  const known = new Map<Key, Promise<Value>>();
  return (key) => {
    let promise = known.get(key);
    if (!promise) {
      promise = load(key);
      known.set(key, promise);
      promise.catch(() => known.delete(key));
    }
    return promise;
  };
}
