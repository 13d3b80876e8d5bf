import { TextDecoder } from 'node:util';

/** As in kubectl, text is UTF-8 unless its byte-order mark says UTF-16, which is what Windows PowerShell's `>` writes. */
export function decoderFor([first, second]: Uint8Array): TextDecoder {
  if (first === 0xff && second === 0xfe) return new TextDecoder('utf-16le');
  return new TextDecoder(first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8');
}
