// Dolos's matching engine over a folder of essays, with words as its tokens:
// node dolos.mjs MODULES FOLDER prints "score first second" for each pair that shares anything.
import { readdirSync, readFileSync } from "node:fs";

const [modules, folder] = process.argv.slice(2);
const { File, FingerprintIndex, Region, TokenizedFile } = await import(`${modules}/@dodona/dolos-core/dist/index.js`);

const index = new FingerprintIndex(5, 1);
index.addFiles(readdirSync(folder).map((name) => {
  const text = readFileSync(`${folder}/${name}`, "utf8");
  const words = [...text.toLowerCase().matchAll(/[\p{L}\p{N}]+/gu)];
  const places = words.map((word) => new Region(0, word.index, 0, word.index + word[0].length));
  return new TokenizedFile(new File(name, text), words.map((word) => word[0]), places);
}));
const shared = index.allPairs().filter((pair) => pair.similarity > 0);
console.log(shared.map((pair) => `${pair.similarity} ${pair.leftFile.path} ${pair.rightFile.path}`).join("\n"));
