// Writes docs/profile.schema.json from the profile format. `--check` fails instead if the file is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { z } from 'zod';
import { profileSchema } from '../electron/profiles/schema.ts';

const filepath = resolve(import.meta.dirname, '../docs/profile.schema.json');
const options = { ...(await resolveConfig(filepath)), filepath };
const source = await format(JSON.stringify(z.toJSONSchema(profileSchema)), options);
if (!process.argv.includes('--check')) writeFileSync(filepath, source);
else if (readFileSync(filepath, 'utf8') !== source)
  throw new Error(`${filepath} is stale. Run: npm run profile-schema`);
