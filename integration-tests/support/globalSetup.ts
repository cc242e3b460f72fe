import { writeCatalog } from './catalog';

export default function globalSetup() {
  writeCatalog();
}
