// A PlayStation 2 icon is a model: a header, the vertices of its triangles, an animation, and a texture of 128×128 pixels.
// Coordinates are fixed-point with 12 fractional bits, and the y axis points down.
import { encodePng, getChannel, type Rgba } from './image.ts';

const MAGIC = 0x1_0000;
const HEADER_SIZE = 20;
const [HAS_TEXTURE, IS_COMPRESSED] = [4, 8];
const TEXTURE_WIDTH = 128;
const TEXTURE_SIZE = 2 * TEXTURE_WIDTH ** 2;
const IMAGE_WIDTH = 96;
/** Well above what the console's browser can draw. It bounds the time that a corrupt file takes. */
const MAX_VERTEX_COUNT = 12_000;

type Vertex = Record<'x' | 'y' | 'z' | 'u' | 'v' | 'red' | 'green' | 'blue', number>;
type Triangle = [Vertex, Vertex, Vertex];

/** A vertex has a position for each shape of the animation, then a normal, texture coordinates and a color. */
function readVertex(bytes: Buffer): Vertex {
  const end = bytes.length;
  return {
    x: bytes.readInt16LE(0),
    y: bytes.readInt16LE(2),
    z: bytes.readInt16LE(4),
    u: bytes.readInt16LE(end - 8) / 4096,
    v: bytes.readInt16LE(end - 6) / 4096,
    red: bytes.readUInt8(end - 4),
    green: bytes.readUInt8(end - 3),
    blue: bytes.readUInt8(end - 2),
  };
}

function skipAnimation(bytes: Buffer): Buffer {
  let offset = 20;
  for (let count = bytes.readUInt32LE(16); count > 0; count--) offset += 8 + 8 * bytes.readUInt32LE(offset + 4);
  return bytes.subarray(offset);
}

/** After its size come runs: a count and one pixel to repeat, or a negative count and that many pixels. */
function decompressTexture(bytes: Buffer): Buffer {
  const texture = Buffer.alloc(TEXTURE_SIZE);
  for (let offset = 4, size = 0; offset + 4 <= bytes.length && size < TEXTURE_SIZE;) {
    const count = bytes.readInt16LE(offset);
    const pixels = bytes.subarray(offset + 2, offset + 2 + 2 * Math.max(1, -count));
    const end = Math.min(TEXTURE_SIZE, size + 2 * Math.abs(count));
    texture.fill(pixels, size, end);
    size = end;
    offset += 2 + pixels.length;
  }
  return texture;
}

function getRange(vertices: Vertex[], axis: 'x' | 'y') {
  const values = vertices.map((vertex) => vertex[axis]);
  return { min: Math.min(...values), max: Math.max(...values) };
}

function fitToImage(vertices: Vertex[]): Vertex[] {
  const [x, y] = [getRange(vertices, 'x'), getRange(vertices, 'y')];
  const scale = IMAGE_WIDTH / Math.max(1, x.max - x.min, y.max - y.min);
  return vertices.map((vertex) => ({
    ...vertex,
    x: IMAGE_WIDTH / 2 + (vertex.x - (x.min + x.max) / 2) * scale,
    y: IMAGE_WIDTH / 2 + (vertex.y - (y.min + y.max) / 2) * scale,
  }));
}

/** A vertex color of 128 leaves the texture as it is. */
function shadePixel(interpolate: (member: keyof Vertex) => number, texture: Buffer | undefined): Rgba {
  const getTexel = (member: 'u' | 'v') => Math.floor(interpolate(member) * TEXTURE_WIDTH) & (TEXTURE_WIDTH - 1);
  const color = texture?.readUInt16LE(2 * (getTexel('v') * TEXTURE_WIDTH + getTexel('u'))) ?? 0x4210;
  const shade = (member: keyof Vertex, shift: number) =>
    Math.min(255, (getChannel(color, shift, 5) * interpolate(member)) / 128);
  return [shade('red', 0), shade('green', 5), shade('blue', 10), 255];
}

function renderTriangles(vertices: Vertex[], texture: Buffer | undefined): Uint8Array {
  const pixels = new Map<number, { depth: number; color: Rgba }>();
  for (let index = 0; index + 3 <= vertices.length; index += 3) {
    const triangle = vertices.slice(index, index + 3) as Triangle;
    const [a, b, c] = triangle;
    const area = (b.y - c.y) * (a.x - c.x) + (c.x - b.x) * (a.y - c.y);
    const [columns, rows] = [getRange(triangle, 'x'), getRange(triangle, 'y')];
    for (let y = Math.ceil(rows.min); y < rows.max; y++) {
      for (let x = Math.ceil(columns.min); x < columns.max; x++) {
        const weightA = ((b.y - c.y) * (x - c.x) + (c.x - b.x) * (y - c.y)) / area;
        const weightB = ((c.y - a.y) * (x - c.x) + (a.x - c.x) * (y - c.y)) / area;
        if (!(weightA >= 0 && weightB >= 0 && weightA + weightB <= 1.0001)) continue;
        const interpolate = (member: keyof Vertex) =>
          weightA * a[member] + weightB * b[member] + (1 - weightA - weightB) * c[member];
        const depth = interpolate('z');
        if (depth >= (pixels.get(y * IMAGE_WIDTH + x)?.depth ?? Infinity)) continue;
        pixels.set(y * IMAGE_WIDTH + x, { depth, color: shadePixel(interpolate, texture) });
      }
    }
  }
  return encodePng(IMAGE_WIDTH, IMAGE_WIDTH, (x, y) => pixels.get(y * IMAGE_WIDTH + x)?.color ?? [0, 0, 0, 0]);
}

/** The model's first shape from the front, as a PNG. Undefined for any other file. Throws for a truncated one. */
export function renderPs2Icon(bytes: Buffer): Uint8Array | undefined {
  if (bytes.length < HEADER_SIZE || bytes.readUInt32LE(0) !== MAGIC) return undefined;
  const vertexSize = 8 * bytes.readUInt32LE(4) + 16;
  const [flags, vertexCount] = [bytes.readUInt32LE(8), bytes.readUInt32LE(16)];
  if (vertexCount > MAX_VERTEX_COUNT) return undefined;
  const getOffset = (index: number) => HEADER_SIZE + index * vertexSize;
  const vertices = Array.from({ length: vertexCount }, (_, index) =>
    readVertex(bytes.subarray(getOffset(index), getOffset(index + 1))),
  );
  const stored = flags & HAS_TEXTURE ? skipAnimation(bytes.subarray(getOffset(vertexCount))) : undefined;
  return renderTriangles(fitToImage(vertices), stored && flags & IS_COMPRESSED ? decompressTexture(stored) : stored);
}
