#include "storage/models/download.h"

#include <curl/curl.h>

#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <memory>

namespace nearkin {
namespace {

using Outcome = Download::Outcome;

constexpr long kConnectSeconds = 30;
constexpr long kSilentSeconds = 60;

// The first of these variables that is set.
const char* Variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return nullptr;
}

size_t Write(char* bytes, size_t, size_t size, void* download) {
  return static_cast<Download*>(download)->take({bytes, size}) ? size : 0;
}

int Wait(void* download, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return static_cast<Download*>(download)->take({}) ? 0 : 1;
}

// The library reads the variables for proxies itself, but not those for certificates.
void ObeyVariables(CURL* curl) {
  if (const char* path = Variable({"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"})) {
    std::error_code ignored;
    const bool folder = std::filesystem::is_directory(path, ignored);
    curl_easy_setopt(curl, folder ? CURLOPT_CAPATH : CURLOPT_CAINFO, path);
  }
  if (const char* path = Variable({"SSL_CERT_DIR"})) curl_easy_setopt(curl, CURLOPT_CAPATH, path);
  const char* timeout = Variable({"HF_HUB_DOWNLOAD_TIMEOUT"});
  const long seconds = timeout == nullptr ? 0 : std::atol(timeout);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, seconds > 0 ? seconds : kSilentSeconds);
}

Outcome Judge(CURLcode code, long status) {
  switch (code) {
    case CURLE_OK:
      return Outcome::kDone;
    case CURLE_WRITE_ERROR:
    case CURLE_ABORTED_BY_CALLBACK:
      return Outcome::kStopped;
    case CURLE_RANGE_ERROR:
      return Outcome::kCannotResume;
    case CURLE_HTTP_RETURNED_ERROR:
      return status == 429 || status >= 500 ? Outcome::kBroken : Outcome::kRefused;
    case CURLE_PARTIAL_FILE:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_GOT_NOTHING:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return Outcome::kBroken;
    default:
      return Outcome::kRefused;
  }
}

}  // namespace

void NearkinRunDownload(Download& download) {
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = handle.get();
  char cause[CURL_ERROR_SIZE] = "";
  curl_easy_setopt(curl, CURLOPT_URL, download.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "https,http");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "nearkin");
  curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, static_cast<curl_off_t>(download.offset));
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 1L << 19);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Write);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &download);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, Wait);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &download);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  ObeyVariables(curl);

  const CURLcode code = curl_easy_perform(curl);
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, nullptr);
  download.outcome = Judge(code, status);
  download.cause = *cause != '\0' ? cause : curl_easy_strerror(code);
}

}  // namespace nearkin
