import fs from 'node:fs';
import { join } from 'node:path';

export function filesHolding(dir: string, text: string): string[] {
  const paths = fs.readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((name) => join(dir, name));
  return paths.filter((path) => fs.statSync(path).isFile() && fs.readFileSync(path).includes(text));
}
