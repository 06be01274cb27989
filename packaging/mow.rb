class Mow < Formula
  desc "Shows which coding agent needs you, and alerts you when one does"
  homepage "@HOMEPAGE@"
  version "@VERSION@"
  license any_of: ["MIT", "Apache-2.0"]

  on_macos do
    # Without it a notification cannot be clicked or withdrawn.
    depends_on "terminal-notifier"

    on_arm do
      url "@DOWNLOADS@/mow-aarch64-apple-darwin.tar.gz"
      sha256 "@SHA256 mow-aarch64-apple-darwin.tar.gz@"
    end
    on_intel do
      url "@DOWNLOADS@/mow-x86_64-apple-darwin.tar.gz"
      sha256 "@SHA256 mow-x86_64-apple-darwin.tar.gz@"
    end
  end

  on_linux do
    on_arm do
      url "@DOWNLOADS@/mow-aarch64-unknown-linux-gnu.tar.gz"
      sha256 "@SHA256 mow-aarch64-unknown-linux-gnu.tar.gz@"
    end
    on_intel do
      url "@DOWNLOADS@/mow-x86_64-unknown-linux-gnu.tar.gz"
      sha256 "@SHA256 mow-x86_64-unknown-linux-gnu.tar.gz@"
    end
  end

  def install
    bin.install "mow"
    generate_completions_from_executable(bin/"mow", "completions")
  end

  def caveats
    "Run `mow` to set it up, and `mow uninstall` before you remove it."
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/mow --version")
  end
end
