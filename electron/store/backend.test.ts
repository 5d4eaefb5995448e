import { MemoryBackend } from '../../shared/saves/memory-backend.ts';
import { describeBackend } from '../../shared/saves/testing/conformance.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { DiskBackend } from './backend.ts';

describeBackend('on a disk', () => new DiskBackend(createTempDirectory()));
describeBackend('in memory', () => new MemoryBackend());
