import { createWriteStream, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import envPaths from 'env-paths';
import type { Installer } from '../../src/cli/local/installer.js';
import { SetupError } from '../../src/platform/settings/env.js';
import { TestProcess } from '../support/process.js';
import { until } from '../support/until.js';

export const MODEL = 'HuggingFaceTB/SmolLM2-360M-Instruct';
const FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];
const MODELFILE = `FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
`;
const FOLDER = join(envPaths('fanfold', { suffix: '' }).cache, 'real-model');

/** Serves the model as `small` on loopback. Only `stop` also ends the process that runs the model. */
export async function startOllama(installer: Installer) {
  const [program, weights] = [await provideOllama(installer), await provideWeights()];
  const host = `127.0.0.1:${await freePort()}`;
  const env = { HOME: FOLDER, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' };
  const server = new TestProcess(program, ['serve'], env).failOnCrash();
  await until(() => fetch(`http://${host}`).catch(() => undefined));
  const run = (...args: string[]) => new TestProcess(program, args, env, weights);
  if ((await run('show', 'small').exited) !== 0) {
    const creating = run('create', 'small');
    if ((await creating.exited) !== 0) throw new SetupError(creating.output.slice(-2000));
  }
  return { url: `http://${host}/v1`, stop: () => server.stop() };
}

async function provideOllama(installer: Installer) {
  const prefix = join(FOLDER, 'ollama');
  const find = () => installer.find(['ollama'], [join(prefix, 'bin')])[0];
  const spec = ['--override-channels', '-c', 'conda-forge', 'ollama=*=cpu*'];
  if (!find())
    await installer.install('Ollama', [['micromamba', 'create', '-qy', '-p', prefix, ...spec]]);
  const program = find();
  if (!program) throw new SetupError('Put ollama or micromamba on the PATH.');
  return program;
}

async function provideWeights() {
  const folder = join(FOLDER, 'weights');
  mkdirSync(folder, { recursive: true });
  for (const name of FILES.filter((name) => !existsSync(join(folder, name)))) {
    console.error(`Downloading ${MODEL}/${name}.`);
    const reply = await fetch(`https://huggingface.co/${MODEL}/resolve/main/${name}`);
    if (!reply.ok) throw new SetupError(`${MODEL}/${name} gave status ${reply.status}.`);
    await pipeline(reply.body!, createWriteStream(join(FOLDER, 'download')));
    renameSync(join(FOLDER, 'download'), join(folder, name));
  }
  writeFileSync(join(folder, 'Modelfile'), MODELFILE);
  return folder;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
