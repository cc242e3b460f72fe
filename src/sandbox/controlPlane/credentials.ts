import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { generate } from 'selfsigned';

export interface KeyPair {
  cert: string;
  key: string;
}

export async function selfSigned(name: string): Promise<KeyPair> {
  const { cert, private: key } = await generate([{ name: 'commonName', value: name }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      { name: 'basicConstraints', cA: true },
      { name: 'keyUsage', digitalSignature: true, keyCertSign: true },
      { name: 'extKeyUsage', serverAuth: true, clientAuth: true },
      {
        name: 'subjectAltName',
        altNames: [
          { type: 2, value: 'localhost' },
          { type: 7, ip: '127.0.0.1' },
        ],
      },
    ],
  });
  return { cert, key };
}

/** Writes the keys, tokens and kubeconfig of one control plane into its private folder. */
export async function writeCredentials(folder: string, server: string) {
  const [serving, frontProxy] = await Promise.all([selfSigned('sandbox'), selfSigned('front-proxy')]);
  const token = randomBytes(24).toString('hex');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'sandbox',
    clusters: [{ name: 'sandbox', cluster: { server, 'certificate-authority-data': btoa(serving.cert) } }],
    users: [{ name: 'admin', user: { token } }],
    contexts: [{ name: 'sandbox', context: { cluster: 'sandbox', user: 'admin' } }],
  };
  const write = async (name: string, content: string | Buffer) => {
    await writeFile(join(folder, name), content, { mode: 0o600 });
    return join(folder, name);
  };
  const files = {
    servingCert: await write('serving.crt', serving.cert),
    servingKey: await write('serving.key', serving.key),
    frontProxyCert: await write('front-proxy.crt', frontProxy.cert),
    frontProxyKey: await write('front-proxy.key', frontProxy.key),
    serviceAccountKey: await write('service-account.key', privateKey.export({ type: 'sec1', format: 'pem' })),
    tokens: await write('tokens.csv', `${token},admin,admin,system:masters\n`),
    kubeconfig: await write('kubeconfig', dump(kubeconfig)),
  };
  return { serving, frontProxy, files };
}
