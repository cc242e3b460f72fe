import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { joinCatalogs, type PackageSummary } from '../../catalog/summary.ts';

const ENCODERS = {
  br: (body: Buffer) => promisify(brotliCompress)(body, { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } }),
  gzip: (body: Buffer) => promisify(gzip)(body),
};

/** A reply that is compressed once for each encoding, however often it is sent. */
export class EncodedBody {
  private readonly body: Buffer;
  private readonly etag: string;
  private readonly encoded = new Map<string, Promise<Buffer>>();

  constructor(body: Buffer) {
    this.body = body;
    this.etag = `W/"${createHash('sha256').update(body).digest('base64url')}"`;
  }

  as(encoding: keyof typeof ENCODERS): Promise<Buffer> {
    const bytes = this.encoded.get(encoding) ?? ENCODERS[encoding](this.body);
    this.encoded.set(encoding, bytes);
    return bytes;
  }

  async send({ headers }: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    void reply.headers({ etag: this.etag, vary: 'accept-encoding, cookie' });
    if (headers['if-none-match'] === this.etag) return reply.code(304).send();
    const encoding = (['br', 'gzip'] as const).find((name) => headers['accept-encoding']?.includes(name));
    return encoding
      ? reply.header('content-encoding', encoding).send(await this.as(encoding))
      : reply.send(this.body);
  }
}

const REMEMBERED = 8;

/** Remembers the replies for the last few combinations of slices. */
export class EncodedSummaries {
  private recent: { slices: PackageSummary[][]; body: EncodedBody }[] = [];

  of(allSlices: PackageSummary[][]): EncodedBody {
    const slices = allSlices.filter((slice) => slice.length > 0);
    const known = this.recent.find(
      (entry) =>
        entry.slices.length === slices.length &&
        entry.slices.every((slice, index) => slice === slices[index]),
    );
    if (known) return known.body;
    const body = new EncodedBody(Buffer.from(JSON.stringify(joinCatalogs(slices))));
    this.recent = [{ slices, body }, ...this.recent].slice(0, REMEMBERED);
    return body;
  }
}
