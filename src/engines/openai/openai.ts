import { FEATURES } from '../../database/entities/published-engine.entity.js';
import { SetupError } from '../../platform/settings/env.js';
import { keepingEdges, keepingEachEdge } from '../edges.js';
import { EngineSettings, EngineType } from '../engine-type.js';
import {
  Engine,
  EngineCall,
  EngineResult,
  EngineBatch,
  BatchResult,
  EngineJob,
} from '../engine.js';
import { failed } from '../failures.js';
import { JsonClient } from '../remote/json-client.js';
import { readBaseUrl, readPairs, readApiKey } from '../settings.js';
import {
  withoutReasoning,
  readItems,
  readCompletion,
  explainLimit,
  Completion,
  cutOffFailure,
} from './completion.js';
import { cleanTranslation } from './junk.js';
import { Message, PromptSettings, messagesFor, schemaFor } from './prompt.js';

const ROUTE = '/chat/completions';

interface Model extends PromptSettings {
  /** The fields of every call but its messages. */
  options: object;
  /** Whether the server can hold a batch's answer to a JSON schema. */
  jsonSchema: boolean;
}

class OpenAiEngine implements Engine {
  constructor(
    private readonly client: JsonClient,
    private readonly model: Model,
  ) {}

  run(call: EngineCall, signal: AbortSignal): Promise<EngineResult> {
    return keepingEdges(call.text, async (source) => {
      const { text, usage, cutOff } = await this.chat(
        messagesFor(call, source, this.model),
        signal,
      );
      const answer = withoutReasoning(text, source);
      if (!cutOff) return { text: this.clean(answer, source, call), usage };
      // A model that loops or rambles runs into the limit too. That is junk, and worth another try.
      if (answer !== '') this.clean(answer, source, call);
      throw cutOffFailure();
    });
  }

  runBatch(batch: EngineBatch, signal: AbortSignal): Promise<BatchResult> {
    return keepingEachEdge(batch.segments, async (sources) => {
      const messages = messagesFor(batch, sources, this.model);
      const format = this.model.jsonSchema ? { response_format: schemaFor(sources) } : {};
      const { text, usage, cutOff } = await this.chat(messages, signal, format);
      if (cutOff) throw cutOffFailure();
      const answers = readItems(withoutReasoning(text, JSON.stringify(sources)), sources);
      const segments = sources.map(({ index, text: source }) => ({
        index,
        text: this.clean(String(answers[index]).trim(), source, batch),
      }));
      return { segments, usage };
    });
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private async chat(messages: Message[], signal: AbortSignal, more = {}): Promise<Completion> {
    const body = { ...this.model.options, ...more, messages, stream: false };
    return readCompletion(await this.client.send(ROUTE, body, signal));
  }

  private clean(answer: string, source: string, job: EngineJob): string {
    if (answer === '') throw failed("The model's answer was empty.");
    if (job.targetLang === null) return answer;
    // An operator's prompt or a caller's instruction may well ask for more text than the source.
    const mayGrow = this.model.prompt !== undefined || job.instruction !== undefined;
    return cleanTranslation(answer, { ...job, targetLang: job.targetLang, source, mayGrow });
  }
}

function readOptions({ env, prefix }: EngineSettings): object {
  const name = `${prefix}_OPTIONS`;
  const json = env.string(name) ?? '{}';
  try {
    if (json.startsWith('{')) return JSON.parse(json) as object;
  } catch {
    // The parser's message quotes the value, which may hold a secret.
  }
  throw new SetupError(`${name} must be a JSON object, such as {"temperature":0}`);
}

export const openai: EngineType = {
  concurrency: 4,
  translates: true,
  open(settings) {
    const { env, prefix } = settings;
    const url = readBaseUrl(settings, 'http://127.0.0.1:8080/v1', ROUTE);
    const model = {
      options: { ...readOptions(settings), model: env.required(`${prefix}_MODEL`, 'qwen3:8b') },
      prompt: env.string(`${prefix}_PROMPT`),
      systemRole: env.boolean(`${prefix}_SYSTEM_ROLE`) ?? true,
      jsonSchema: env.boolean(`${prefix}_JSON_SCHEMA`) ?? false,
    };
    const takesTasks = env.boolean(`${prefix}_TASKS`);
    const features = FEATURES.filter((feature) => feature !== 'task' || takesTasks);
    const pairs = readPairs(settings);
    const options = { bearerToken: readApiKey(settings), explainLimit };
    return { pairs, features, engine: new OpenAiEngine(new JsonClient(url, env, options), model) };
  },
};
