/** The part of Paseo's SDK that both halves use. The SDK is not published, and Paseo supplies it at run time. */
declare module "@getpaseo/plugin" {
  import type { ZodType } from "zod";

  export interface RpcContract<Input extends ZodType = ZodType, Output extends ZodType = ZodType> {
    name: string;
    input: Input;
    output: Output;
  }

  export function defineRpc<Input extends ZodType, Output extends ZodType>(
    contract: RpcContract<Input, Output>,
  ): RpcContract<Input, Output>;
}
