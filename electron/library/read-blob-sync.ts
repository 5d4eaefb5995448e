// A Blob has only asynchronous reads, and an exiting process runs no further task. A worker thread still does.
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';

const TIMEOUT_MS = 5000;

const WORKER_SOURCE = `
  const { blob, port, flag } = require('node:worker_threads').workerData;
  blob.arrayBuffer().then((bytes) => port.postMessage(bytes)).finally(() => {
    Atomics.store(flag, 0, 1);
    Atomics.notify(flag, 0);
  });
`;

/** Undefined if the Blob cannot be read in time, or is backed by a file, which cannot be sent to a thread. */
export function readBlobSync(blob: Blob): Uint8Array | undefined {
  const { port1, port2 } = new MessageChannel();
  const flag = new Int32Array(new SharedArrayBuffer(4));
  try {
    const options = { eval: true, execArgv: [], workerData: { blob, port: port2, flag }, transferList: [port2] };
    new Worker(WORKER_SOURCE, options).on('error', () => {}).unref();
    Atomics.wait(flag, 0, 0, TIMEOUT_MS);
    const received = receiveMessageOnPort(port1);
    return received && new Uint8Array(received.message as ArrayBuffer);
  } catch {
    return undefined;
  } finally {
    port1.close();
  }
}
