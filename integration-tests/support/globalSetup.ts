import { writeCatalog } from './catalog.ts';

export default function globalSetup() {
  writeCatalog();
}
