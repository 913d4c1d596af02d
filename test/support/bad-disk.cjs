// Preloaded into a child process, this makes the disk under BAD_DISK.folder misbehave in the same way for root,
// for an ordinary user and on any system:
//   killAt     the process is killed at that step, where a step is an open, half a write, or either side of a rename
//   freeBytes  writes come up short once that much is written, and then fail, as they do on a real disk
//   readOnly   nothing can be created, renamed or removed
/* global Buffer, console, process */
const fs = process.getBuiltinModule('node:fs');
const { folder, killAt, readOnly, freeBytes = Infinity } = JSON.parse(process.env.BAD_DISK);
const real = { ...fs };
const isWatched = (path) => process.getBuiltinModule('node:path').resolve(String(path)).startsWith(folder);
const failure = (code) => Object.assign(new Error(`${code}: the disk refused`), { code });
const descriptors = new Set();
let free = freeBytes;
let steps = 0;

function step(lastAct) {
  if (++steps !== killAt) return;
  lastAct?.();
  process.kill(process.pid, 'SIGKILL');
}

function assertWritable(path) {
  if (readOnly && isWatched(path)) throw failure('EROFS');
}

fs.openSync = (path, flags, mode) => {
  const isWrite = /[wa+]/.test(flags) && isWatched(path);
  if (isWrite) assertWritable(path);
  const descriptor = real.openSync(path, flags, mode);
  descriptors[isWrite ? 'add' : 'delete'](descriptor);
  if (isWrite) step();
  return descriptor;
};

fs.writeSync = (descriptor, data, ...rest) => {
  if (!descriptors.has(descriptor)) return real.writeSync(descriptor, data, ...rest);
  const bytes = typeof data === 'string' ? Buffer.from(data) : data.subarray(rest[0] ?? 0);
  step(() => real.writeSync(descriptor, bytes.subarray(0, bytes.length >> 1)));
  if (free === 0) throw failure('ENOSPC');
  const written = real.writeSync(descriptor, bytes.subarray(0, Math.min(free, bytes.length)));
  free -= written;
  return written;
};

// Node writes text in one native call, and bytes through the two functions above.
fs.writeFileSync = (path, data, options) => real.writeFileSync(path, Buffer.from(data), options);

fs.renameSync = (from, to) => {
  if (!isWatched(to)) return real.renameSync(from, to);
  assertWritable(to);
  step();
  real.renameSync(from, to);
  step();
};

for (const name of ['rmSync', 'unlinkSync']) {
  fs[name] = (path, ...rest) => {
    if (real.existsSync(path)) assertWritable(path);
    return real[name](path, ...rest);
  };
}

fs.mkdirSync = (path, options) => {
  if (!real.existsSync(path)) assertWritable(path);
  return real.mkdirSync(path, options);
};

// A lock is a folder. Each refusal is printed, so that a test can count the tries.
fs.mkdir = (path, ...rest) => {
  if (!readOnly || !isWatched(path)) return real.mkdir(path, ...rest);
  console.error('bad disk: mkdir refused');
  rest.at(-1)(failure('EROFS'));
};

process.getBuiltinModule('node:module').syncBuiltinESMExports();
