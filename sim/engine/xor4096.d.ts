declare module 'seedrandom/lib/xor4096.js' {
  export default function xor4096(seed: string): () => number;
}
