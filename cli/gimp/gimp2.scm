; GIMP 2.10's way of doing what common.scm needs.

(define base-type (lambda (image) (car (gimp-image-base-type image))))
(define list-images gimp-image-list)

(define (new-layer image)
  (car (gimp-layer-new image 64 64 RGB-IMAGE "" 100 LAYER-MODE-NORMAL)))

(define (load-image path format)
  (car ((if (eq? format 'merged-psd) file-psd-load-merged gimp-file-load)
        RUN-NONINTERACTIVE path path)))

(define (call-on-layer procedure image layer path)
  ((eval procedure) RUN-NONINTERACTIVE image layer path))

; Its loaders have done so.
(define (turn-upright image) #t)

(define (parasites-of image)
  (cadr (gimp-image-get-parasite-list image)))

(define (path->uri path)
  (apply string-append "file://"
         (map (lambda (c) (case c ((#\%) "%25") ((#\#) "%23") ((#\?) "%3F") (else (string c))))
              (string->list path))))

; gimp-file-save passes 0 for every option, which is the worst quality.
(define (save-image image path format quality)
  (define (save procedure name . options)
    (apply procedure RUN-NONINTERACTIVE image (car (layers-of image)) name name options))
  (case format
    ((scratch) (save file-tiff-save2 (path->uri path) 0 TRUE))
    ((heif) (save file-heif-save (path->uri path) quality FALSE))
    ((avif) (save file-heif-av1-save (path->uri path) quality FALSE))
    ((pnm) (save file-pnm-save (path->uri path) TRUE))
    (else (save gimp-file-save path))))
