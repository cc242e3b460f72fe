import { z } from 'zod';

// The documents of a file-based catalog, as far as the sandbox reads them.

const name = z.string().min(1);
const list = <T extends z.ZodType>(item: T) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const packageDocument = z.object({
  schema: z.literal('olm.package'),
  name,
  defaultChannel: name,
  description: z.string().nullish(),
  icon: z.object({ base64data: z.string(), mediatype: z.string() }).nullish(),
});

const channelDocument = z.object({
  schema: z.literal('olm.channel'),
  package: name,
  name,
  entries: list(
    z.object({ name, replaces: z.string().nullish(), skips: list(name), skipRange: z.string().nullish() }),
  ),
});

const bundleDocument = z.object({
  schema: z.literal('olm.bundle'),
  package: name,
  name,
  image: z.string().nullish(),
  properties: list(z.object({ type: name, value: z.unknown() })),
  relatedImages: list(z.object({ name: z.string().nullish(), image: z.string().nullish() })),
});

const deprecationsDocument = z.object({
  schema: z.literal('olm.deprecations'),
  package: name,
  entries: list(
    z.object({ reference: z.object({ schema: name, name: z.string().nullish() }), message: z.string() }),
  ),
});

export const catalogDocument = z.discriminatedUnion('schema', [
  packageDocument,
  channelDocument,
  bundleDocument,
  deprecationsDocument,
]);

export const KNOWN_SCHEMAS: string[] = catalogDocument.options.map((option) => option.shape.schema.value);

export type PackageDocument = z.infer<typeof packageDocument>;
export type ChannelDocument = z.infer<typeof channelDocument>;
export type BundleDocument = z.infer<typeof bundleDocument>;
export type Deprecation = z.infer<typeof deprecationsDocument>['entries'][number];
