import { assembleFile } from '../zipped.js';

export default function assembleFileTask(args: Parameters<typeof assembleFile>): Uint8Array {
  return assembleFile(...args);
}
