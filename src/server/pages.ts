import { fastifyStatic } from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { ApiError } from '../kube/transport.ts';

export async function servePages(app: FastifyInstance, folder: string): Promise<void> {
  await app.register(fastifyStatic, {
    root: `${folder}/assets`,
    prefix: '/assets/',
    preCompressed: true,
    immutable: true,
    maxAge: '1y',
  });
  app.get('/*', (request, reply) => {
    if (request.url.startsWith('/api/')) throw new ApiError(404, 'There is no such API.');
    return reply.header('cache-control', 'no-cache').sendFile('index.html', folder, { cacheControl: false });
  });
}
