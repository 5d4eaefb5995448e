import { cpSync } from 'node:fs';
import { expect } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { intercepting } from './faults.ts';

/** Copies `root` before every change that `work` makes to it. Each copy is what a kill would have left. */
export async function imagesDuring(root, work) {
  const images = [];
  let copying = false;
  function copy(name) {
    if (copying || !/^(rename|rmdir|unlinkSync|writeFileSync)/.test(name)) return;
    copying = true;
    try {
      cpSync(root, images[images.push(createTempDirectory()) - 1], { recursive: true, preserveTimestamps: true });
    } catch {
      // A removal that was under way took a file from under the copy.
      images.pop();
    }
    copying = false;
  }
  await intercepting(copy, work);
  expect(images.length).toBeGreaterThan(5);
  return images;
}
