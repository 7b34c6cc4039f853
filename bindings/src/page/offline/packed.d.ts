/** The pages' wasm, gzipped, in base64. */
declare module "turnback:page" {
  const packed: string;
  export default packed;
}
