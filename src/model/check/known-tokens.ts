import { once } from '../../base/memo.js';

/** A secret's place in a text. */
export interface Match {
  kind: string;
  index: number;
  length: number;
  /** The text that its fingerprint is made from. */
  identity: string;
}

/**
 * Each needs the provider's prefix and a body of real length, so that prose about a token does not match. A pattern has
 * no capturing group, and matches no NUL. What it matches is what a fingerprint is made from, so widening a pattern
 * takes back permissions that users have given.
 */
export const PATTERNS: [kind: string, pattern: RegExp][] = [
  ['an Anthropic key', /sk-ant-[a-z]{2,8}\d\d-[\w-]{20,400}/],
  ['an OpenAI key', /sk-(?:(?:proj|svcacct|admin|None)-[\w-]{32,400}|[A-Za-z0-9]{32,400})/],
  ['an OpenRouter key', /sk-or-v\d-[A-Za-z0-9]{32,400}/],
  ['a Groq key', /gsk_[A-Za-z0-9]{40,400}/],
  ['a Hugging Face token', /(?:hf|api_org)_[A-Za-z0-9]{34,400}/],
  ['an xAI key', /xai-[A-Za-z0-9]{60,400}/],
  ['a Perplexity key', /pplx-[A-Za-z0-9]{40,400}/],
  ['a Replicate token', /r8_[A-Za-z0-9]{37,400}/],
  ['a LangSmith key', /lsv2_(?:pt|sk)_[0-9a-f]{32}_[0-9a-f]{10}/],
  [
    'a GitHub token',
    /ghs_\d{1,20}_[\w.-]{36,2000}|gh[pousr]_[A-Za-z0-9]{30,400}(?:\.[\w-]{20,900}){0,2}|github_pat_\w{40,400}/,
  ],
  ['a GitLab token', /gl(?:pat|dt|rt|ptt|oas|agent)-[\w-]{20,400}/],
  ['an npm token', /npm_[A-Za-z0-9]{36}/],
  ['a PyPI token', /pypi-AgE[\w-]{50,2000}/],
  ['a RubyGems key', /rubygems_[0-9a-f]{48}/],
  ['a Docker token', /dckr_[po]at_[\w-]{27,400}/],
  ['an AWS access key', /A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])/],
  [
    'an AWS secret key',
    /(?:aws_?|AWS_)?(?:secret[_ ]access[_ ]key|SECRET_ACCESS_KEY|[sS]ecret ?[aA]ccess ?[kK]ey)[\\"'`* :=|]{1,12}[A-Za-z0-9/+]{40}(?![\w/+])/,
  ],
  ['an AWS Bedrock key', /ABSK[A-Za-z0-9+/]{100,400}/],
  ['a Google key', /AIza[\w-]{35}|AQ\.[\w-]{40,400}|GOCSPX-[\w-]{24,400}|ya29\.[\w.-]{40,2000}/],
  ['a DigitalOcean token', /do[opr]_v1_[0-9a-f]{64}/],
  ['a Databricks token', /dapi[0-9a-f]{32}/],
  ['a Supabase key', /sbp_[0-9a-f]{40}|sb_secret_[\w-]{30,400}/],
  ['a Vault token', /hv[sbr]\.(?=[\w-]{0,23}[A-Z])[\w-]{24,2000}/],
  ['a 1Password token', /ops_eyJ[\w+/-]{100,2000}/],
  ['a Slack token', /(?:xox[abceoprs]|xapp)-\d[\w-]{18,400}/],
  ['a Slack webhook', /hooks\.slack\.com\/(?:services|workflows|triggers)\/[A-Za-z0-9/]{40,120}/],
  ['a Discord webhook', /discord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,120}/],
  ['an Atlassian token', /ATATT3[\w=-]{100,400}/],
  ['a Linear key', /lin_api_[A-Za-z0-9]{40}/],
  ['a Notion token', /ntn_\d{11}[A-Za-z0-9]{35}/],
  ['a Sentry token', /sntry[su]_[\w+/=]{64,400}/],
  ['a Grafana token', /glsa_[A-Za-z0-9]{32}_[0-9a-f]{8}|glc_eyJ[A-Za-z0-9+/]{32,400}/],
  ['a SendGrid key', /SG\.[\w-]{22}\.[\w-]{43}/],
  ['a Shopify token', /shp(?:at|ca|pa|ss)_[0-9a-f]{32}/],
  ['a Stripe key', /[rs]k_(?:live|test|prod)_[A-Za-z0-9]{20,400}|whsec_[A-Za-z0-9+/]{28,400}/],
  // Looking back keeps a long run of base64 from being read again at each `eyJ` in it.
  ['a JSON Web Token', /eyJ(?<![\w-]{6}eyJ)[\w-]{10,4000}\.ey[\w-]{8,16000}\.[\w-]{16,1400}/],
  ['a private key', /AGE-SECRET-KEY-1[A-Z0-9]{58}/],
  [
    'a private key',
    /-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----[^\0]{0,200}?[A-Za-z0-9+/]{32}[\w+/=\s\\>]{0,4000}/,
  ],
];

const anyToken = once(() => new RegExp(PATTERNS.map(([, { source }]) => `(${source})`).join('|'), 'g'));

/**
 * Every token has a long run of these characters. Most texts have none, and are spared building the patterns.
 * V8 skips ahead in a pattern that is written out, which makes it five times as fast as one with `{20}`.
 */
const LONG_RUN = new RegExp('[\\w+/.~-]'.repeat(20));
const AWS_SECRET_CHARS = 40;

/** The tokens that their own format gives away. */
export function knownTokens(text: string): Match[] {
  return LONG_RUN.test(text) ? [...prefixedTokens(text), ...azureKeys(text)] : [];
}

function* prefixedTokens(text: string): Generator<Match> {
  for (const match of text.matchAll(anyToken())) {
    const { index, 0: identity } = match;
    if (isExample(identity) || (followsWord(text, index) && !identity.startsWith('-'))) continue;
    const kind = PATTERNS[match.indexOf(identity, 1) - 1]?.[0] ?? 'a secret';
    const label = kind === 'an AWS secret key' ? identity.length - AWS_SECRET_CHARS : 0;
    // A private key runs on over line ends, and the last of them is no part of it.
    yield { kind, index: index + label, length: identity.trimEnd().length - label, identity };
  }
}

/** Azure puts a signature in the middle of a key. The search is for that, and then looks back for the key's start. */
const AZURE_KEY = /JQQJ99(?<=([A-Za-z0-9]{52})JQQJ99)[A-Za-z0-9]{26}|Q~(?<=([\w~.-]{3}[78])Q~)[\w~.-]{31,34}/g;

function* azureKeys(text: string): Generator<Match> {
  for (const { index, 0: rest, 1: ofService, 2: ofClient } of text.matchAll(AZURE_KEY)) {
    const start = ofService ?? ofClient ?? '';
    const identity = start + rest;
    if (!isExample(identity))
      yield { kind: 'an Azure key', index: index - start.length, length: identity.length, identity };
  }
}

export const isExample = (value: string): boolean => /EXAMPLE(KEY)?$|[xX]{16}$/.test(value);

/** As `sk-` does in `task-`. The end of an escape, such as `\n` in JSON or `%3D` in a URL, is no word. */
function followsWord(text: string, index: number): boolean {
  const before = text.slice(Math.max(0, index - 6), index);
  return /[A-Za-z0-9]$/.test(before) && !/(\\[a-z]|\\u\w{4}|%\w\w)$/.test(before);
}
