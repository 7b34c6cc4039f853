/** The engine's wasm, gzipped, in base64. */
declare module "turnback:engine" {
  const packed: string;
  export default packed;
}
