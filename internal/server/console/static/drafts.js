// What the person has typed and not sent. It lasts as long as the tab, and only its owner is shown it.

let owner = "";

/** @param {string} id */
export function useDraftsOf(id) {
  owner = id;
}

export function forgetDrafts() {
  sessionStorage.clear();
}

/** The draft of one form. */
export class Draft {
  /** @param {string} name Tells the form from every other. */
  constructor(name) {
    this.key = `${owner} ${name}`;
  }

  /** @returns {[string, string][] | null} Each field's name and value. */
  read() {
    return JSON.parse(sessionStorage.getItem(this.key) ?? "null");
  }

  /** @param {HTMLFormElement} form */
  write(form) {
    try {
      sessionStorage.setItem(this.key, JSON.stringify([...new FormData(form)]));
    } catch {
      this.clear(); // the storage is full, and an older draft would pass for this one
    }
  }

  clear() {
    sessionStorage.removeItem(this.key);
  }
}
