// `apex certs` makes the files for mutual TLS: an authority of the run's own, and one certificate
// that every role presents. The authority's key is not kept, so it can sign nothing else.
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <sys/stat.h>

#include <iostream>

#include "cli/commands.h"
#include "common/machine.h"
#include "common/rpc/role_options.h"
#include "common/storage/files.h"

namespace apex {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;
using Extensions = std::vector<std::pair<int, std::string>>;

absl::Status Checked(bool ok) {
  return ok ? absl::OkStatus() : absl::InternalError("OpenSSL could not make a certificate");
}

struct Identity {
  Key key{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free};
  Certificate certificate{X509_new(), X509_free};
};

absl::Status Issue(const Identity& subject, const Identity& issuer, const std::string& name,
                   int days, const Extensions& extensions) {
  X509* certificate = subject.certificate.get();
  ABSL_RETURN_IF_ERROR(Checked(
      subject.key && certificate != nullptr && X509_set_version(certificate, X509_VERSION_3) == 1 &&
      ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), UniqueNumber()) == 1 &&
      // The certificate is valid from yesterday, for machines whose clocks are behind.
      X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
      X509_time_adj_ex(X509_getm_notAfter(certificate), days, 0, nullptr) != nullptr &&
      X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                                 reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1,
                                 0) == 1 &&
      X509_set_issuer_name(certificate, X509_get_subject_name(issuer.certificate.get())) == 1 &&
      X509_set_pubkey(certificate, subject.key.get()) == 1));
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer.certificate.get(), certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : extensions) {
    const std::unique_ptr<X509_EXTENSION, decltype(&X509_EXTENSION_free)> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()), X509_EXTENSION_free);
    ABSL_RETURN_IF_ERROR(Checked(extension && X509_add_ext(certificate, extension.get(), -1) == 1));
  }
  return Checked(X509_sign(certificate, issuer.key.get(), EVP_sha256()) > 0);
}

template <typename WritePem>
absl::Status WritePemFile(const std::filesystem::path& path, WritePem write) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> memory(BIO_new(BIO_s_mem()), BIO_free);
  ABSL_RETURN_IF_ERROR(Checked(memory && write(memory.get()) == 1));
  char* text = nullptr;
  const size_t size = BIO_get_mem_data(memory.get(), &text);
  return WriteFile(path, std::string_view(text, size));
}

absl::Status MakeCertificates(const std::filesystem::path& folder, int days) {
  const Identity authority;
  const Identity role;
  ABSL_RETURN_IF_ERROR(Issue(authority, authority, "Apex Trader authority", days,
                             {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                              {NID_key_usage, "critical,keyCertSign"},
                              {NID_subject_key_identifier, "hash"}}));
  ABSL_RETURN_IF_ERROR(
      Issue(role, authority, kCertificateName, days,
            {{NID_basic_constraints, "critical,CA:FALSE"},
             {NID_key_usage, "critical,digitalSignature"},
             {NID_ext_key_usage, "serverAuth,clientAuth"},
             {NID_authority_key_identifier, "keyid"},
             {NID_subject_alt_name,
              absl::StrCat("DNS:", kCertificateName, ",DNS:localhost,IP:127.0.0.1")}}));

  return FillOutputFolder(folder, [&]() -> absl::Status {
    for (const auto& [name, identity] :
         {std::pair{kAuthorityFile, &authority}, {kCertificateFile, &role}}) {
      ABSL_RETURN_IF_ERROR(WritePemFile(folder / name, [&](BIO* to) {
        return PEM_write_bio_X509(to, identity->certificate.get());
      }));
    }
    umask(S_IRWXG | S_IRWXO);
    ABSL_RETURN_IF_ERROR(WritePemFile(folder / kKeyFile, [&](BIO* to) {
      return PEM_write_bio_PrivateKey(to, role.key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    }));
    std::cout << "Wrote " << kAuthorityFile << ", " << kCertificateFile << " and " << kKeyFile
              << ", good for " << days << " days. Give every role --tls " << folder.string()
              << '\n';
    return absl::OkStatus();
  });
}

}  // namespace

ProgramBody DeclareCerts(CLI::App& command) {
  const auto folder = std::make_shared<std::filesystem::path>();
  const auto days = std::make_shared<int>(365);
  command.add_option("--out", *folder, "The folder to make")->required()->type_name("DIR");
  command.add_option("--days", *days, "How long they are valid")
      ->check(CLI::Range(1, 36'500))
      ->capture_default_str();
  return [=] { return MakeCertificates(*folder, *days); };
}

}  // namespace apex
