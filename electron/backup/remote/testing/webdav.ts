// `rclone serve webdav` on loopback, behind a proxy that can go offline, stall, or cut transfers.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';

export const hasRclone = spawnSync('rclone', ['version']).status === 0;

async function startServer(root, configFile) {
  const args = ['serve', 'webdav', root, '--addr=127.0.0.1:0', '--dir-cache-time=0s', `--config=${configFile}`];
  const child = spawn('rclone', args, { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  const port = await new Promise((resolve, reject) => {
    child.on('exit', () => reject(new Error(`rclone serve exited: ${log}`)));
    child.stderr.on('data', (part) => {
      const [, digits] = /127\.0\.0\.1:(\d+)\//.exec((log += part)) ?? [];
      if (digits) resolve(Number(digits));
    });
  });
  return { child, port };
}

/** Writes an rclone configuration with the remote `cloud` into `directory`. Set `mode` to simulate a fault. */
export async function startWebdav(directory) {
  const [root, configFile] = [join(directory, 'served'), join(directory, 'rclone.conf')];
  mkdirSync(root);
  writeFileSync(configFile, '');
  const { child, port } = await startServer(root, configFile);

  const proxy = createServer((incoming, outgoing) => {
    const { method, url: path, headers, socket } = incoming;
    const isBundle = path.endsWith('.slkb');
    if (webdav.mode === 'offline') return socket.destroy();
    if (webdav.mode === 'forbidden') return outgoing.writeHead(403).end();
    if (webdav.mode === 'stall' || (webdav.mode === 'stall-uploads' && method === 'PUT')) {
      webdav.stalledCount++;
      return incoming.resume().socket.on('close', () => webdav.stalledCount--);
    }
    const cutsUpload = webdav.mode === 'cut-uploads' && method === 'PUT' && isBundle;
    const cutsDownload = webdav.mode === 'cut-downloads' && method === 'GET' && isBundle;
    // Some servers retain what has arrived of an upload. A shorter length makes this one do so.
    const cutLength = Math.floor(Number(headers['content-length']) / 2);
    const upstreamHeaders = cutsUpload ? { ...headers, 'content-length': cutLength } : headers;
    const upstream = request({ host: '127.0.0.1', port, method, path, headers: upstreamHeaders }, async (response) => {
      if (cutsUpload) {
        webdav.mode = 'forbidden';
        return socket.destroy();
      }
      outgoing.writeHead(response.statusCode, response.headers);
      if (!cutsDownload) return response.pipe(outgoing);
      const body = Buffer.concat(await response.toArray());
      outgoing.write(body.subarray(0, body.length / 2), () => socket.destroy());
      webdav.mode = 'forbidden';
    });
    upstream.on('error', () => socket.destroy());
    if (cutsUpload)
      void incoming.toArray().then(
        (parts) => upstream.end(Buffer.concat(parts).subarray(0, cutLength)),
        () => upstream.destroy(),
      );
    else incoming.pipe(upstream);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  writeFileSync(configFile, `[cloud]\ntype = webdav\nurl = http://127.0.0.1:${proxy.address().port}\n`);

  const webdav = {
    root,
    configFile,
    /** A cut is followed by `forbidden`, so rclone can neither clean up nor spend seconds on retries. */
    mode: 'online',
    /** The open connections that get no response. */
    stalledCount: 0,
    async close() {
      proxy.closeAllConnections();
      proxy.close();
      child.kill('SIGKILL');
      await once(child, 'exit');
    },
  };
  return webdav;
}
